#!/bin/sh
# Installs the real agents, then runs them where only loopback exists, if this machine allows that.
set -eu
vitest="vitest run --config vitest.agents.config.mjs"
$vitest installed.test.ts

set -- $vitest --exclude '**/installed.test.ts' "$@"
for unshare in 'unshare --net' 'unshare --net --map-root-user'; do
  if $unshare ip link set lo up 2>/dev/null; then
    exec $unshare sh -c 'ip link set lo up && exec "$@"' offline "$@"
  fi
done
echo 'No network namespace here: only their own switches keep the agents off the network.' >&2
exec "$@"
