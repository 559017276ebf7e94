#!/bin/sh
# usage: write-forwards.sh LIST FOLDER
# Fills FOLDER with a header for each of the vendor's paths in LIST.
set -eu

forward_to() {
    case $1 in
    *'|'*) printf '#ifdef __CCE_AICORE__\n%s\n#else\n%s\n#endif\n' "$(forward_to "${1#*|}")" "$(forward_to "${1%|*}")" ;;
    *) echo "#include <tilekey/ascendc/$1>" ;;
    esac
}

rm -rf "$2"
while read -r ours folders names; do
    case $ours in '' | '#'*) continue ;; esac
    for folder in $(echo "$folders" | tr , ' '); do
        mkdir -p "$2/$folder"
        for name in $names; do
            forward_to "$ours" >"$2/$folder/$name"
        done
    done
done <"$1"
