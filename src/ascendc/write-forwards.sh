#!/bin/sh
# usage: write-forwards.sh LIST FOLDER
# Fills FOLDER with a header for each of the vendor's paths in LIST.
set -eu
rm -rf "$2"
while read -r ours folders names; do
    case $ours in '' | '#'*) continue ;; esac
    for folder in $(echo "$folders" | tr , ' '); do
        mkdir -p "$2/$folder"
        for name in $names; do
            echo "#include <tilekey/ascendc/$ours>" >"$2/$folder/$name"
        done
    done
done <"$1"
