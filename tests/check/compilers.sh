#!/bin/sh
# compilers.sh WEFT_CC CC LIBRARY [FLAG]: the watched forms of a kernel file, from each compiler and with users' flags.
set -eu
driver=$1 compiler=$2 library=$3 flag=${4-}
here=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
    echo "$*" >&2
    exit 1
}

for source in cases plant; do
    "$compiler" -std=gnu11 ${flag:+"$flag"} -I"$here/../../include" -c "$here/$source.c"
done

# build OPTION...: the program `plant`, with its kernels compiled so.
build() {
    "$driver" -I"$here/../../include" --targets=check "$@" -o kernels.o "$here/cases.kernel.c"
    "$compiler" ${flag:+"$flag"} cases.o plant.o kernels.o "$library" -Wl,-rpath,"$(dirname "$library")" -lm -o plant
}

expect_verdicts() {
    for name in $(./plant); do
        ./plant check "$name" >report && fail "$1: '$name' was not reported"
        grep -q 'cases.kernel.c:[1-9]' report || fail "$1: the report of '$name' has no line: $(cat report)"
        ./plant check "$name" correct >report || fail "$1: the twin of '$name' was reported: $(cat report)"
    done
}

build --cc="$compiler" -O3 -g -fno-plt -D_FORTIFY_SOURCE=2
expect_verdicts "$compiler"
if command -v clang >/dev/null; then
    build --cc=clang
    expect_verdicts clang
fi

# A function from elsewhere might write unseen, or do twice what is meant to be done once.
cat >stranger.kernel.c <<'END'
#include <weft/kernel.h>
int stranger(void);
WEFT_DEFINE_KERNEL(call, block, arg, POINTER(int, x)) { WEFT_ONCE(block) *arg.x = stranger(); }
END
"$driver" -I"$here/../../include" --targets=check -o stranger.o stranger.kernel.c 2>note
grep -q "will not see the loads and stores of 'stranger.kernel.c', because it calls 'stranger'" note ||
    fail "no note on a file that cannot be watched: $(cat note)"
nm stranger.o | grep -q 'w weft_entry_call_check_watched' || fail "such a file has a watched entry"
