#!/usr/bin/env bash
# Runs a command as two ranks, in two network namespaces that only a virtual cable joins, and prints
# how many bytes crossed it. Start it under `unshare --map-root-user --net`.
set -euo pipefail

unshare --net --uts sleep 600 &
far=$!
trap 'kill $far' EXIT
until [[ $(readlink "/proc/$far/ns/net") != "$(readlink /proc/$$/ns/net)" ]]; do sleep 0.05; done

ip link add name near type veth peer name far netns "$far"
ip address add 10.0.0.1/24 dev near
ip link set near up
ip link set lo up
nsenter --target "$far" --net --uts sh -c \
  'hostname far; ip address add 10.0.0.2/24 dev far; ip link set far up; ip link set lo up'

# In place of ssh.
printf '#!/bin/sh\nshift\nexec nsenter --target %s --net --uts --wd=. sh -c "$*"\n' "$far" >enter
chmod +x enter
timeout 120 mpirun --allow-run-as-root --bind-to none --host 10.0.0.1,10.0.0.2 -n 2 \
  --mca plm_rsh_agent "$PWD/enter" --mca pml ob1 --mca btl tcp,self "$@"
awk '$1 == "near:" { print $2 + $10 }' /proc/net/dev
