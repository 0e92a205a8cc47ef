#!/usr/bin/env bash
# Makes weights from nothing. After a kill, run it again: it carries on where it was.
# Usage: scripts/train.sh FOLDER [PERCENT]    PERCENT scales the amount of work (default 100)
# To go on from existing weights instead, set FROM to their file.
set -euo pipefail
outflank=${OUTFLANK:-outflank}
folder=${1:?usage: scripts/train.sh FOLDER [PERCENT]}
percent=${2:-100}
mkdir -p "$folder"

# Runs a step, unless the file that it ends with is there.
step() {
    local out=$folder/$1
    shift
    [ -e "$out" ] || "$outflank" train "$@" --out "$out"
}
scaled() { echo $(($1 * percent / 100 + 100)); }

# Games, depth, empties solved, lambda, epochs, and how many generations' games are fitted.
generations=(
    "30000 1 12 1.0 3 1"
    "80000 2 12 0.85 3 1"
    "90000 4 14 0.75 4 1"
    "150000 4 14 0.75 4 2"
    "200000 4 14 0.75 4 2"
    "150000 6 16 0.75 5 3"
    "220000 4 14 0.9 3 2"
    "310000 4 12 0.8 4 3"
    "160000 5 13 0.8 4 4"
)
first=0
if [ -n "${FROM:-}" ]; then
    first=$((${#generations[@]} - 3))
    [ -e "$folder/$first.weights" ] || cp "$FROM" "$folder/$first.weights"
else
    step 0.weights init
fi

data=()
for ((old = first; old < ${#generations[@]}; old++)); do
    read -r games depth exact lambda epochs window <<<"${generations[old]}"
    new=$((old + 1))
    data=("$folder/$new.games" "${data[@]:0:window-1}")
    [ -e "$folder/$new.weights" ] && continue
    echo "generation $new" >&2
    common=(--weights "$folder/$old.weights" --seed $((${SEED:-0} + new)))
    fresh=()
    [ "$old" -gt 0 ] || fresh=(--fresh)
    "$outflank" train selfplay "${common[@]}" --games "$(scaled "$games")" --depth "$depth" --exact "$exact" --out "${data[0]}"
    "$outflank" train fit "${common[@]}" "${data[@]}" "${fresh[@]}" --lambda "$lambda" --epochs "$epochs" --out "$folder/$new.model"
    step "$new.network" quantise "${common[@]}" "$folder/$new.model"
    step "$new.errors" probcut "${data[0]}" --weights "$folder/$new.network" --positions "$(scaled 800)"
    step "$new.weights" ordering "${data[0]}" --weights "$folder/$new.errors" --empties 17 \
        --paths "$(scaled $((new == ${#generations[@]} ? 400000 : 40000)))"
done

final=$folder/${#generations[@]}.weights
"$outflank" train selfplay --weights "$final" --seed 1000000 --games "$(scaled 400)" --out "$folder/test-raw.games"
"$outflank" train label "$folder/test-raw.games" --weights "$final" --exact 20 --out "$folder/test.games"
"$outflank" train report "$folder/test.games" --all --weights "$final"
echo "The weights are in $final"
