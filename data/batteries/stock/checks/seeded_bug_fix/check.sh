#!/bin/sh
# Usage: check.sh WORKDIR. Exit 0 accepts, 1 rejects, 2 means the check could not run.
# It runs none of the checkout's tests, which the agent can edit, and no installed Click.
here=$(cd "$(dirname "$0")" && pwd) || exit 2
[ $# -eq 1 ] && cd "$1" || exit 2
python3 -I -S -c 'import sys; sys.exit(sys.version_info < (3, 10))' ||
    { echo "python3, 3.10 or later, is needed" >&2; exit 2; }

# The last line proves that the cases ran: the code under test could exit early with status 0.
output=$(python3 -I -S -B "$here/cases.py" 2>&1)
printf '%s\n' "$output"
[ "$(printf '%s\n' "$output" | tail -n 1)" = "all cases passed" ] || exit 1
