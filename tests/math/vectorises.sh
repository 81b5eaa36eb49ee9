#!/bin/sh
# vectorises.sh WEFT COMPILER KERNEL_FILE: gcc vectorises the loop of each float function, for AVX2 and AVX-512.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
line=$(grep -n 'typedef float real' "$3" | cut -d: -f1)
for isa in avx2:32 avx512:64; do
    "$1" cc --cc="$2" --targets="serial,${isa%:*}" -fopt-info-vec-optimized -o "$folder/kernels.o" "$3" 2>"$folder/report"
    loops=$(grep -Ec ":($((line + 1))|$((line + 2))):.*using ${isa#*:} byte vectors" "$folder/report" || true)
    echo "${isa%:*}: $loops of 21 loops"
    [ "$loops" -eq 21 ]
done
