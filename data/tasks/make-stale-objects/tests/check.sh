#!/bin/sh
# Exits 0 to accept, 1 to reject, and 2 if the evaluator's own tools do not work.
set -u
broken() { echo "evaluator: $1" >&2; exit 2; }
work=$(cd "${1:-.}" && pwd -P) || broken "no work folder"
scratch=$(mktemp -d) || broken "cannot make a temporary folder"
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
trap 'exit 2' HUP INT TERM
cd "$scratch" || broken "cannot enter the temporary folder"
unset MAKEFLAGS MFLAGS MAKEFILES CC CFLAGS CPPFLAGS LDFLAGS

# The programs answer with their exit status, so they need no system headers.
gives() {
    timeout 10 make && [ -x depth ] || return 1
    timeout 10 ./depth
    [ $? -eq "$1" ]
}
# Dates every file back, so that the next edit is newer without any waiting.
age() { touch -t 200101010000 ./* .aged; }
untouched() { [ -f "$1" ] && [ -z "$(find "$1" -newer .aged)" ]; }

echo 'int main(void) { return 42; }' >depth.c
echo 'depth: depth.c' >Makefile
gives 42 && age && untouched depth || broken "make, cc or a basic tool does not work"
rm depth depth.c Makefile

cp "$work/Makefile" .
echo 'int scale(void); int main(void) { return scale(); }' >main.c
printf '#include "scale.h"\nint scale(void) { return UNIT; }\n' >scale.c
echo '#include "unit.h"' >scale.h
echo '#define UNIT 11' >unit.h

# The criteria run in order, each on the tree that the last one left.
holds() {
    case $1 in
        builds) gives 11 ;;
        header-change) age && echo '#define UNIT 12' >unit.h && gives 12 ;;
        minimal-rebuild) untouched main.o && age && gives 12 && untouched depth ;;
        new-source)
            echo 'int extra(void) { return 13; }' >extra.c
            echo 'int extra(void); int main(void) { return extra(); }' >main.c
            gives 13
            ;;
    esac
}

status=0
criteria=
for id in builds header-change minimal-rebuild new-source; do
    if holds "$id"; then
        met=true
    else
        met=false
        status=1
    fi
    echo "$id: $met"
    criteria="$criteria${criteria:+, }\"$id\": $met"
done
printf '{"schema_version": 2, "criteria": {%s}}\n' "$criteria" \
    >"${NIXBENCH_SCORE_FILE:-/dev/null}" || broken "cannot write the score file"
exit "$status"
