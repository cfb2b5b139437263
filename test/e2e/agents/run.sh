#!/bin/sh
# Installs the real agents, then runs them where only loopback exists, if this machine allows that.
set -eu
vitest="vitest run --config vitest.agents.config.mjs"
$vitest installed.test.ts

filters=$#
set -- $vitest --exclude '**/installed.test.ts' "$@"
for unshare in 'unshare --net' 'unshare --net --map-root-user'; do
  if $unshare ip link set lo up 2>/dev/null; then
    offline() { $unshare sh -c 'ip link set lo up && exec "$@"' offline "$@"; }
    offline "$@"
    # That ran as root. The sandbox is set up differently for other users, so a whole run tests it again as one.
    [ $filters != 0 ] || offline unshare --map-user=1000 --map-group=1000 "$@" sandbox-
    exit
  fi
done
echo 'No network namespace here: only their own switches keep the agents off the network.' >&2
exec "$@"
