#!/usr/bin/env bash
# Runs a command with a Slurm of its own, which has this machine as its only node.
# Usage: scripts/local_slurm.sh COMMAND...
# It is for testing slurm.sh. It needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail
[ $# -ge 1 ] || { sed -n '2,4s/^# //p' "$0" >&2; exit 2; }
folder=$(mktemp -d)
chmod 755 "$folder"
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null || :; wait; rm -rf "$folder"' EXIT

free_port() {
    python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=local
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
NodeName=local NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=local Default=YES State=UP
CONF

mungekey --create --keyfile "$folder/munge.key"
munged --foreground --force --key-file "$folder/munge.key" --socket "$folder/munge.socket" \
    --pid-file "$folder/munge.pid" --seed-file "$folder/munge.seed" 2>"$folder/log" &
daemons+=($!)
slurmctld -D 2>>"$folder/log" &
daemons+=($!)
slurmd -D -N local 2>>"$folder/log" &
daemons+=($!)

for ((seconds = 0; seconds < 60; seconds++)); do
    if [ "$(sinfo --noheader --format %t 2>/dev/null)" = idle ]; then
        "$@"
        exit
    fi
    sleep 1
done
echo "Slurm has not started:" >&2
cat "$folder/log" >&2
exit 1
