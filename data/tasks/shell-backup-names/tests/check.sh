#!/bin/sh
# Exits 0 to accept, 1 to reject, and 2 if the evaluator's own tools do not work.
set -u
broken() { echo "evaluator: $1" >&2; exit 2; }
work=$(cd "${1:-.}" && pwd -P) || broken "no work folder"
scratch=$(mktemp -d) || broken "cannot make a temporary folder"
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
trap 'exit 2' HUP INT TERM
cd "$scratch" || broken "cannot enter the temporary folder"

mkdir "my etc" "my etc/folder.conf" empty expected || broken "mkdir does not work"
for name in plain "two words" "p*" .hidden; do
    echo "$name" >"my etc/$name.conf"
    cp "my etc/$name.conf" "expected/$name.conf.bak" || broken "cp does not work"
done
echo other >"my etc/notes.txt"
timeout 10 sh -c 'diff -r expected expected' || broken "timeout, sh or diff does not work"
diff -r expected empty >/dev/null
[ $? -eq 1 ] || broken "diff does not tell folders apart"

reject() { echo "failed: $1"; exit 1; }
copies() { count=$(timeout 10 sh "$work/backup.sh" "$1" "$2") && [ "$count" = "$3" ]; }
copies "my etc" "new/my copies" 4 || reject "four files should be counted"
diff -r expected "new/my copies" || reject "the copies differ"
copies empty none 0 || reject "an empty folder should give 0"
diff -r empty none || reject "an empty folder should give an empty target"
