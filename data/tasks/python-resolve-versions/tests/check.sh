#!/bin/sh
# Exits 0 to accept, 1 to reject, and 2 if the evaluator's own tools do not work.
set -u
broken() { echo "evaluator: $1" >&2; exit 2; }
work=$(cd "${1:-.}" && pwd -P) || broken "no work folder"
here=$(cd "$(dirname "$0")" && pwd -P) || broken "cannot find its own folder"

[ "$(python3 -I -c 'import json, subprocess; print(6 * 7)')" = 42 ] ||
    broken "python3 is missing or does not run"
python3 -I -B "$here/cases.py" "$work"
# Python exits 1 when it crashes, so the script rejects with 10.
case $? in
    0) exit 0 ;;
    10) exit 1 ;;
    *) broken "cases.py crashed" ;;
esac
