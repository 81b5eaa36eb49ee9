#!/bin/sh
# vectorises.sh WEFT COMPILER KERNEL_FILE: gcc vectorises the loop of each function, for AVX2 and AVX-512. For
# double, sin, cos and tan are left out, which branch on a large angle.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
for isa in avx2:32 avx512:64; do
    "$1" cc --cc="$2" --targets="serial,${isa%:*}" -v -fopt-info-vec-optimized -o "$folder/kernels.o" "$3" 2>"$folder/report"
    for wanted in float:34 double:31; do
        line=$(grep -n "typedef ${wanted%:*} real" "$3" | cut -d: -f1)
        loops=$(grep -Ec ":($((line + 1))|$((line + 2))):.*loop vectorized using ${isa#*:} byte vectors" "$folder/report" || true)
        echo "${isa%:*}, ${wanted%:*}: $loops of ${wanted#*:} loops"
        [ "$loops" -eq "${wanted#*:}" ]
    done
done
