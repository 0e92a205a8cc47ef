#!/usr/bin/env bash
# Builds the program for Windows, and runs its tests under Wine.
#
# Usage: test_windows.sh [ARGUMENT...], where the arguments go to `cargo test`. Without any, it runs
# all of the program's tests and those of the rule for files.
# It needs Debian's wine, wine64, gcc-mingw-w64-x86-64, xvfb and xauth, and Rust's source (rust-src).
set -euo pipefail
cd "$(dirname "$0")/.."

target=x86_64-pc-windows-gnu
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}
mkdir -p "$CARGO_TARGET_DIR/wine"
work=$(realpath "$CARGO_TARGET_DIR/wine")

# Rust's library imports this function, which Wine 8 lacks.
x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 -o "$work/bcryptprimitives.dll" <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID bytes, ULONG len);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T len) {
    return SystemFunction036(bytes, (ULONG)len);
}
C

export WINEPREFIX=$work/prefix WINEPATH=$work WINEDEBUG=-all LC_ALL=C.UTF-8
# No test needs .NET or a browser, so Wine neither offers to install them nor opens the system's.
export WINEDLLOVERRIDES="mscoree,mshtml,winebrowser.exe,winemenubuilder.exe="
# Linux puts a process's heap at a random address, which is now and then one that Wine needs.
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER="setarch --addr-no-randomize wine"
export RUSTC_BOOTSTRAP=1
trap 'wineserver --kill || true' EXIT

run_tests() {
    xvfb-run --auto-servernum cargo test -Zbuild-std --locked --target $target \
        --package outflank --package outflank-records "$@"
}
if [ $# -gt 0 ]; then
    run_tests "$@"
else
    run_tests --test program
    run_tests --test program -- --ignored windows::
    run_tests --lib files::
fi
