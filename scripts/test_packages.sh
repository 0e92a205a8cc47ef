#!/usr/bin/env bash
# Packs the crates, the wheel and the npm package, installs each outside the checkout, and has it
# solve a position.
#
# It needs maturin, npm, and Rust with the target wasm32-unknown-unknown.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# White's best move is h1, for -4.
position="OXXOO---OOXOOOXOOOOXOXO-XXOOOX-XXXOOOXXXXXXXOXXXXXX-OOOXXXXOOO-O O"

expect_solution() {
    [ "$2" = "h1 -4" ] || { echo "$1 answered: $2" >&2 && exit 1; }
    echo "$1 works"
}

cargo package --locked --no-verify --target-dir "$work/packed"
maturin build --locked --profile dev --out "$work/wheels"
scripts/build_site.sh "$work/web"
cd "$work"

# The crates find each other in their unpacked folders, in place of a registry.
mkdir crates
patches=()
for crate in packed/package/*.crate; do
    tar xzf "$crate" -C crates
    folder=$(basename "$crate" .crate)
    name=${folder%-*}
    [ "$name" = outflank ] || patches+=(--config "patch.crates-io.$name.path='$work/crates/$folder'")
done
cargo install --debug --path crates/outflank-[0-9]* --root program "${patches[@]}"
expect_solution "The program" "$(program/bin/outflank solve "$position" --csv | tail -n 1 | cut -d, -f3,4 | tr , ' ')"

python3 -m venv python
python/bin/pip install --quiet wheels/*.whl
expect_solution "The wheel" "$(python/bin/python -c "
import outflank
result = outflank.Engine().solve('$position')
print(result.move, round(result.score))")"

mkdir node
cd node
npm install --silent --prefix . "./$(npm pack --silent "$work/web/npm")"
expect_solution "The npm package" "$(node --input-type=module -e "
import { load } from 'outflank';
const { move, score } = (await load()).solve('$position');
console.log(move, String(score));")"
