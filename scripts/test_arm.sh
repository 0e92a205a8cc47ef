#!/usr/bin/env bash
# Runs the core's tests, with the whole solver, on the NEON kernel under QEMU.
#
# It needs Debian's qemu-user and gcc-aarch64-linux-gnu, and Rust with the target below.
set -euo pipefail
cd "$(dirname "$0")/.."

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
cargo test --locked --target aarch64-unknown-linux-gnu --package outflank-core --lib --tests "$@"
