#!/bin/sh
set -eu
mkdir -p -- "$2"
count=0
for file in "$1"/*.conf "$1"/.*.conf "$1"/.conf; do
    [ -f "$file" ] || continue
    cp -- "$file" "$2/${file##*/}.bak"
    count=$((count + 1))
done
echo "$count"
