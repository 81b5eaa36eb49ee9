#!/bin/sh
# fuzz.sh LIBRARY_FOLDER [LIBFUZZER_OPTION...]: builds the readers with clang and fuzzes them in ./track-fuzz.
# The rest of the tracker, and Weft, come from the build's LIBRARY_FOLDER.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
libraries=$(cd "$1" && pwd)
shift
mkdir -p track-fuzz
cd track-fuzz
rm -rf corpus

build() {
    clang -std=c11 -D_GNU_SOURCE -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all "$@"
}

if ! echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' | build -x c - -o probe 2>/dev/null; then
    echo "skipped: there is no clang with libFuzzer"
    exit 77
fi
build -DWEFT_HAS_JANSSON -I"$root/include" -I"$root" -o fuzz-readers "$root/tests/track/fuzz_readers.c" \
    "$root"/track/base/*.c "$root"/track/io/csv/*.c "$root"/track/io/*.c "$root"/track/settings/*.c \
    "$root"/track/detector/detector.c "$root"/track/detector/rows.c "$root"/track/detector/field_map.c \
    -L"$libraries" -Wl,-rpath,"$libraries" -ltrack_internal -lweft_support -lweft -lz -ljansson -lm
# The sanitizers of older clangs can fail to start where addresses are widely randomised.
if setarch -R true 2>/dev/null; then
    exec setarch -R ./fuzz-readers -max_len=600 "$@" corpus
fi
exec ./fuzz-readers -max_len=600 "$@" corpus
