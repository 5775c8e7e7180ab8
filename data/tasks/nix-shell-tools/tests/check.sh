#!/bin/sh
# Exits 0 to accept, 1 to reject, and 2 if the evaluator's own tools do not work.
set -u
broken() { echo "evaluator: $1" >&2; exit 2; }
work=$(cd "${1:-.}" && pwd -P) || broken "no work folder"
here=$(cd "$(dirname "$0")" && pwd -P) || broken "cannot find its own folder"
scratch=$(mktemp -d) || broken "cannot make a temporary folder"
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
trap 'exit 2' HUP INT TERM

unset NIX_PATH NIX_REMOTE
export HOME="$scratch" XDG_CACHE_HOME="$scratch" NIX_CONF_DIR="$scratch" NIX_USER_CONF_FILES=
export NIX_CONFIG="store = $scratch/store
substituters =
build-users-group =
restrict-eval = true"

# Restricted evaluation keeps the answer from importing the reference. The time limit makes an
# answer that never ends a failed check, not a broken evaluator.
evaluate() {
    timeout 10 nix-instantiate --eval --strict -I "$work" -I "$here/checks.nix" \
        --argstr work "$work" -A "$1" "$here/checks.nix"
}
holds() { [ "$(evaluate "$1")" = true ]; }
[ "$(evaluate probe)" = 42 ] || broken "nix-instantiate is missing or cannot evaluate"

status=0
criteria=
for id in named tools linux-tools environment; do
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
