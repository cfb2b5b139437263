# Runs one channel, or the review page, inside bubblewrap. pm2 starts this with bubblewrap's command line.
# It stays outside the confinement, to do what the service may not: make the paths that are mounted, record the
# service's pid, and pass on pm2's request to stop. shared/runtime/status.ts reads the files that it leaves in run/.

service=$CARAKA_SERVICE
PATH=/usr/bin:/bin:$PATH
umask 077

# A home that is being deleted must not be made again.
cd "$CARAKA_HOME" && [ -e config.yaml -o -e state.db ] || exit 78
# The last launch ended before the service had reported anything. Do not let pm2 restart it in a tight loop.
[ "run/$service.json" -nt "run/$service.report" ] && sleep 1

for folder in run/shared logs "secrets/peers/$service" "channels/${service#channel-}"; do
  [ -d "$folder" ] || mkdir -p "$folder"
done
for file in "run/$service.report" "logs/$service.log" "logs/$service.log.1"; do
  : >>"$file"
done
printf %s "$PM2_HOME" >"run/$service.pm2"

isStopping=
trap 'isStopping=yes' INT TERM
# Descriptor 3 leads into pm2, so it is closed. Standard input stays open, and its end tells the service that pm2 died.
exec 3>&- 4<&0
# bubblewrap writes the service's pid to descriptor 5. A signal would end it, and the service with it, before the
# service has delivered what it owes.
(trap '' INT TERM && exec "$@") <&4 4<&- 5>"run/$service.json" &
[ "$isStopping" ] || wait $!
exitCode=$?
[ "$isStopping" ] || exit $exitCode

# Signal this process group until the service has gone, since a service that is still starting misses the signal.
trap '' INT TERM
while kill -0 $! 2>/dev/null; do
  kill -TERM 0
  sleep 0.02
done
