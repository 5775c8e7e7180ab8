#!/bin/sh
# Usage: check.sh WORKDIR. Exit 0 accepts, 1 rejects, 2 means the check could not run.
# src/metadata.rs needs only the standard library, so rustc builds it alone and offline.
# The rest of the crate is not built, and none of the checkout's tests are run.
here=$(cd "$(dirname "$0")" && pwd) || exit 2
[ $# -eq 1 ] && workdir=$(cd "$1" && pwd) || exit 2
build=$(mktemp -d) || exit 2
trap 'rm -rf "$build"' EXIT
cd "$build" && cp "$here/subject.rs" "$here/cases.rs" . || exit 2

compile() { rustc --edition 2024 --cap-lints allow "$@"; }

# Prove the toolchain first, so that a later failure is the patch's.
echo 'fn main() {}' >probe.rs && compile probe.rs && ./probe ||
    { echo "rustc, 1.85 or later, and a linker are needed" >&2; exit 2; }

cp "$workdir/src/metadata.rs" . || exit 1
compile --crate-type lib subject.rs || exit 1
compile --extern subject=libsubject.rlib cases.rs || exit 1
# The last line proves that the cases ran: the code under test could exit early with status 0.
output=$(./cases 2>&1)
printf '%s\n' "$output"
[ "$(printf '%s\n' "$output" | tail -n 1)" = "all cases passed" ] || exit 1
