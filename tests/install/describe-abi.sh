#!/usr/bin/env bash
# Prints what compiled programs rely on: exported symbols, prototypes, enum values and struct layouts.
# abi.txt is the record. A release may add lines, and fields at the end of a struct that can grow.
# usage: describe-abi.sh INCLUDE-FOLDER LIBTILEKEY.SO
set -euo pipefail
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
printf '#include <tilekey/%s.h>\n' tilekey lua >"$work/all.c"
flags=(-std=c11 -I"$1")

nm -D --defined-only --format=just-symbols "$2" | sort | sed 's/^/symbol /'

gcc "${flags[@]}" -fsyntax-only -aux-info "$work/prototypes" "$work/all.c"
sed -n 's|^/\* .*/tilekey/[a-z_]*\.h:[0-9]*:NC \*/ extern |function |p' "$work/prototypes" | sort

{
    echo '#include <stdio.h>'
    echo 'int main(void) {'
    clang "${flags[@]}" -fsyntax-only -fno-color-diagnostics -Xclang -ast-dump "$work/all.c" |
        sed -n "s/.*EnumConstantDecl.* \(TK_[A-Z0-9_]*\) 'int'/printf(\"enum \1 %d\\\\n\", \1);/p"
    echo '}'
} | gcc "${flags[@]}" -include "$work/all.c" -xc - -o "$work/enums"
"$work/enums" | sort

# A line for each struct's size, and one for each of its own fields.
clang "${flags[@]}" -fsyntax-only -Xclang -fdump-record-layouts-complete "$work/all.c" | awk -F '|' '
    $2 ~ /^ (struct|union) / { name = $2 ~ /^ [a-z]+ tk_[a-z0-9_]+$/ ? substr($2, 2) : ""; next }
    name && $2 ~ /^   [^ ]/ { sub(/ +$/, "", $2); sub(/\(anonymous at .*\)/, "(anonymous)", $2); printf "%s at %d:%s\n", name, $1, substr($2, 3) }
    name && $2 ~ /sizeof=/ { split($2, words, /[=,]/); print name " size " words[2] }' | sort -s -k2,2
