#!/bin/sh
# vectorises.sh WEFT COMPILER KERNEL_FILE: each loop that the file marks is vectorised at full width.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$1" cc --cc="$2" --report --targets=serial,avx2,avx512 -o "$folder/kernels.o" "$3" >"$folder/report" 2>&1
cat "$folder/report"
lines=$(grep -n '/\* vectorises \*/' "$3" | cut -d: -f1)
[ -n "$lines" ]
for line in $lines; do
    for isa in avx2:32 avx512:64; do
        grep -Eq ":$line: +${isa%:*}: WEFT_[A-Z0-9_]+ vectorised, ${isa#*:} bytes" "$folder/report" ||
            { echo "line $line is not vectorised for ${isa%:*}" && exit 1; }
    done
done
