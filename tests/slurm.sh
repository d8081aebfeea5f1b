#!/usr/bin/env bash
# Runs the quick data on a real one-node SLURM, with chosen categories and with all terms, and
# compares the results with those of a local run.
# Opt-in: it needs root on Debian, and installs slurm-wlm and munge.
#
#   sudo env "PATH=$PWD/.venv/bin:$PATH" tests/slurm.sh
set -euo pipefail

# SLURM_CONF does not reach the jobs, so the file has to be in its usual place.
conf=/etc/slurm/slurm.conf
if [[ -e $conf || -n ${SLURM_CONF:-} ]] || pgrep -x 'slurmctld|slurmd' >/dev/null; then
    echo "This machine already has a SLURM set-up, which this test will not touch." >&2
    exit 1
fi
if ! command -v slurmctld >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq slurm-wlm munge >/dev/null
fi

work=$(mktemp -d)
chmod 755 "$work"
stop() {
    cat "$work"/*.pid 2>/dev/null | xargs -r kill
    rm -f "$conf"
    echo "Logs and results are in $work"
}
trap stop EXIT

mungekey --create --keyfile "$work/munge.key"
munged --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munged.pid" --log-file "$work/munged.log" --seed-file "$work/munged.seed"
node=$(hostname -s)
cat >"$conf" <<EOF
ClusterName=signpair
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
NodeName=$node NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=8000
PartitionName=main Nodes=$node Default=YES State=UP
EOF
slurmctld
slurmd
timeout 60 srun true

cat >"$work/both.yaml" <<EOF
datasets:
  - &quick
    name: quick
    sequences: resources/quick/proteins.fasta.gz
    annotations: resources/quick/annotations.gaf.gz
    ontology: resources/go/go.obo.gz
    categories: [cell cycle, translation]
  - <<: *quick
    name: genome
    categories: all
    queries: [resources/quick/proteins.fasta.gz, ./resources/quick/proteins.fasta.gz]
evaluation: {repeats: 1}
EOF

run() {
    signpair init "$work/$1" >/dev/null
    (cd "$work/$1" && snakemake "${@:2}" --configfile "$work/both.yaml")
}
run slurm --profile workflow/profiles/slurm --slurm-status-command squeue --slurm-no-account \
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2
run local --cores all
for dataset in quick genome; do
    diff -r "$work"/{local,slurm}/results/$dataset/tables
    cmp "$work"/{local,slurm}/results/$dataset/predictions.tsv
    cmp "$work"/{local,slurm}/results/$dataset/model.signpair
done
shards=("$work"/slurm/results/genome/logs/predict/queries.*.log)
((${#shards[@]} > 1))
echo "SLURM gave the same tables, predictions and models, with ${#shards[@]} shards of queries."
