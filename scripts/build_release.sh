#!/usr/bin/env bash
# Builds the program for this system, and puts it in FOLDER with its manual and shell completions.
#
# Usage: build_release.sh FOLDER
set -euo pipefail
mkdir -p "${1:?name a folder}/completions"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

# With the C library linked in, the program starts on an older Linux than the builder's, and on a
# Windows without Visual C++. Naming the target keeps the flag away from the compiler's macros.
target=$(rustc --print host-tuple)
case $target in
*-linux-* | *-windows-*) export RUSTFLAGS="${RUSTFLAGS:-} -Ctarget-feature=+crt-static" ;;
esac
cargo build --release --locked --target "$target"

program=outflank
[[ $target != *-windows-* ]] || program+=.exe
cp -r "${CARGO_TARGET_DIR:-target}/$target/release/$program" README.md protocol.md docs LICENSE-* "$out"
"$out/$program" bench
for shell in bash zsh fish powershell; do
    "$out/$program" completions $shell >"$out/completions/outflank.$shell"
done
