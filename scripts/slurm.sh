#!/usr/bin/env bash
# Runs a job as a Slurm array of shards, waits for it, and merges the results.
# Usage: scripts/slurm.sh SHARDS OUT solve|analyze|review|match ARGUMENT...
#        scripts/slurm.sh SHARDS OUT split INPUT [--hash MB]
#        scripts/slurm.sh SHARDS OUT train selfplay ARGUMENT...
# The shards stay in OUT.shards, which all nodes must see. After a failure, run it again to resume.
# Choose the partition and so on with sbatch's own SBATCH_* variables, and cores with CPUS.
set -euo pipefail
[ $# -ge 4 ] || { sed -n '2,7s/^# //p' "$0" >&2; exit 2; }
shards=$1 out=$2
shift 2
outflank=$(command -v "${OUTFLANK:-outflank}") || {
    echo "${OUTFLANK:-outflank}: no such program; install it, or name it in OUTFLANK" >&2
    exit 1
}
# A file that has content is replaced only if it is this script's own earlier merge, unchanged.
refuse_foreign_output() {
    if [ -s "$out" ] && [ "$(cksum <"$out")" != "$(cat -- "$out.shards/merged.cksum" 2>/dev/null)" ]; then
        echo "$out: the file exists and was not merged from $out.shards; name another file, or remove it" >&2
        exit 1
    fi
}
[ "$1" = train ] || refuse_foreign_output
mkdir -p "$out.shards"

publish_merged() {
    refuse_foreign_output
    if [ -s "$out" ] && [ ! -s "$out.shards/merged" ]; then
        echo "$out: the shards are empty, so the file is kept" >&2
        exit 1
    fi
    cksum <"$out.shards/merged" >"$out.shards/merged.cksum"
    mv -- "$out.shards/merged" "$out"
}

# A shared proof is predicted here, and each of its rounds is an ordinary job of this script.
if [ "$1" = split ]; then
    # The options also go to each round's solve, where one that picks the position would do harm.
    [[ ${*:3} =~ ^(--hash[\ =][0-9]+)?$ ]] || { echo "split takes only its input and --hash here" >&2; exit 2; }
    while :; do
        status=0
        "$outflank" "$@" --folder "$out.shards" --shards "$shards" --json >"$out.shards/merged" || status=$?
        [ "$status" -eq 3 ] || break
        cat -- "$out.shards/merged" >&2
        round=$out.shards/round-$(sed 's/^{"round":\([0-9]*\).*/\1/' <"$out.shards/merged")
        bash "$0" "$shards" "$round.rows" solve "$round.jsonl" "${@:3}"
    done
    [ "$status" -eq 0 ] || exit "$status"
    publish_merged
    cat -- "$out"
    exit
fi

# The user's arguments are passed to the job script, and never pasted into its text.
cat >"$out.shards/job.sh" <<'JOB'
#!/usr/bin/env bash
folder=$1 shards=$2
shift 2
part=$folder/$SLURM_ARRAY_TASK_ID
options=(--shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$part.part")
threads=(--threads "${SLURM_CPUS_PER_TASK:-1}")
case $2 in
train) "$@" "${options[@]}" "${threads[@]}" && : >"$part.done" ;;
match) "$@" "${options[@]}" --resume && : >"$part.done" ;;
# Status 1 can mean a failure or merely a bad game, so the job itself says when it is done.
*) "$@" "${options[@]}" "${threads[@]}" --json --resume --done-file "$part.done" ;;
esac
JOB
rm -f -- "$out.shards"/*.done
status=0
sbatch --wait --job-name outflank --array "1-$shards" --cpus-per-task "${CPUS:-1}" \
    --output "${out//%/%%}.shards/%a.log" "$out.shards/job.sh" "$out.shards" "$shards" "$outflank" "$@" || status=$?
[ "$status" -eq 0 ] || { echo "A shard failed or met bad input: see $out.shards/*.log" >&2; }

# sbatch's status cannot tell a killed shard from bad input, so each shard leaves a .done file.
parts=() unfinished=()
for ((shard = 1; shard <= shards; shard++)); do
    parts+=("$out.shards/$shard.part")
    [ -e "$out.shards/$shard.done" ] || unfinished+=("$shard")
done
if [ ${#unfinished[@]} -gt 0 ]; then
    echo "Unfinished shards: ${unfinished[*]}. Nothing is merged; run this again to resume." >&2
    exit $((status ? status : 1))
elif [ "$1" = train ]; then
    echo "Shards are fitted together as they are: outflank train fit $out.shards/*.part" >&2
else
    if [ "$1" = match ]; then
        cat -- "${parts[@]}"
    else
        # Each line starts with {"index":N, and each shard is sorted by that number.
        LC_ALL=C sort --merge -t : -k 2,2n -- "${parts[@]}"
    fi >"$out.shards/merged"
    publish_merged
    [ "$1" != match ] || "$outflank" match --report "$out"
fi
exit "$status"
