#!/usr/bin/env bash
# Run a command beside a private one-node SLURM that listens on loopback alone, then stop it.
# Needs root and Debian's packages: slurmctld slurmd slurm-client munge.
#   tools/with_slurm.sh make test
set -euo pipefail

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
stop() {
  scancel --me 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$state"
}
trap stop EXIT

host=$(hostname -s)
mkdir "$state"/{controller,node}
head -c 1024 /dev/urandom >"$state/munge.key"
chmod 600 "$state/munge.key"
echo "CgroupPlugin=cgroup/v1" >"$state/cgroup.conf"
cat >"$state/slurm.conf" <<CONF
ClusterName=ssde
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=test Nodes=ALL Default=YES GraceTime=600
PartitionName=urgent Nodes=ALL PriorityTier=2
CONF
export SLURM_CONF="$state/slurm.conf" SSDE_TEST_PARTITION=test

start() {
  "$@" >>"$state/log" 2>&1 &
  daemons+=($!)
}
await() {
  for _ in $(seq 60); do
    if eval "$1" 2>/dev/null; then return; fi
    sleep 0.5
  done
  cat "$state/log" >&2
  echo "SLURM did not start." >&2
  exit 1
}
start munged --foreground --force --socket="$state/munge.socket" --key-file="$state/munge.key" \
  --pid-file="$state/munged.pid" --seed-file="$state/munged.seed"
await '[ -S "$state/munge.socket" ]'
start slurmctld -D
start slurmd -D -N "$host"
await '[ "$(sinfo --noheader --format=%t)" = idle ]'

"$@"
