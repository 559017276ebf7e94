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

made=$2.new
rm -rf "$made"
while read -r ours folders names; do
    case $ours in '' | '#'*) continue ;; esac
    for folder in $(echo "$folders" | tr , ' '); do
        mkdir -p "$made/$folder"
        for name in $names; do
            forward_to "$ours" >"$made/$folder/$name"
        done
    done
done <"$1"

# A file that stays the same is left alone, since all that was compiled against it would leave the cache.
mkdir -p "$2"
(cd "$2" && find . -type f) | while read -r file; do
    if cmp -s "$2/$file" "$made/$file"; then rm "$made/$file"; else rm "$2/$file"; fi
done
cp -R "$made/." "$2"
rm -rf "$made"
touch "$2"
