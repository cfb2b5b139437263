#!/bin/sh
# Runs sshd for the gateway's account, in new user, network and mount namespaces, until stdin ends.
set -eu
files=$1 sshd=$2

mount --bind "$files/passwd" /etc/passwd
ip link set lo up

# As root, sshd would switch to a second user, and this user namespace has only one.
unshare --map-user=1000 --map-group=1000 "$sshd" -D -f "$files/sshd_config" -E "$files/sshd.log" &
listener=$!

# A session outlives its listener, and one whose link is cut would wait for hours.
end() {
  kill -STOP "$1" || return 0
  for child in $(ps -o pid= --ppid "$1"); do end "$child"; done
  kill -KILL "$1" || true
}

echo ready
cat
end "$listener"
