#!/bin/sh
# The first process of a machine, in new network, mount and pid namespaces. When its stdin ends, the kernel ends the rest.
set -eu
disk=$1 covered=$2
shift 2

# ssh finds ~/.ssh through passwd, whatever HOME says.
mount --bind "$disk/etc/passwd" /etc/passwd
mount --bind "$disk/etc/ssh" /etc/ssh
for shared in "$@"; do
  mkdir -p "$disk/$shared"
  mount --bind "$covered/$shared" "$disk/$shared"
done
mount --rbind "$disk" "$covered"
ip link set lo up

echo ready
# With SIGCHLD ignored, orphans leave no zombies.
exec env --ignore-signal=CHLD cat
