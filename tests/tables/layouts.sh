#!/bin/sh
# `weft layouts` on a small program whose cost is known. Usage: layouts.sh WEFT CC INCLUDE_FOLDER LIBRARY_FOLDER FLAGS
# shellcheck disable=SC2016 # the commands are expanded by the shell that `weft layouts` starts
set -eu
weft=$1
export COMPILER="$2" INCLUDE="$3" LIBRARIES="$4" FLAGS="${5:-}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat > program.c <<'END'
#include <weft/weft.h>
#define FIELDS(SCALAR, COLUMN, JAGGED) COLUMN(float, x)
WEFT_TABLE(hits, FIELDS, WEFT_SOA);
WEFT_TABLE(seeds, FIELDS, WEFT_SOA);
int main(void) {
    weft_device *device;
    weft_queue *queue;
    weft_table *hits, *seeds;
    if (weft_device_open("serial", &device) || weft_queue_create(device, NULL, &queue) ||
        weft_table_create(queue, &hits_schema, NULL, &hits) || weft_table_create(queue, &seeds_schema, NULL, &seeds))
        return 1;
    printf("the result\ncost: %u units\n", 10 * (4 - hits_schema.layout) + seeds_schema.layout);
    weft_table_destroy(queue, hits);
    weft_table_destroy(queue, seeds);
    weft_queue_destroy(queue);
    weft_device_close(device);
}
END
build='"$COMPILER" $FLAGS $WEFT_LAYOUT_FLAGS -I"$INCLUDE" program.c -L"$LIBRARIES" -Wl,-rpath,"$LIBRARIES" -lweft \
    -o "$WEFT_LAYOUT_FOLDER/program"'
run='"$WEFT_LAYOUT_FOLDER/program"'
figure='cost: ([0-9]+)'

expect() {
    status=$1 words=$2
    shift 2
    actual=0
    "$weft" layouts --folder "it's a folder" --layouts soa,tiled --repeats 2 "$@" > log 2>&1 || actual=$?
    if [ $actual != "$status" ] || ! grep -Eq -- "$words" log; then
        echo "FAILED: expected status $status and '$words' from: $*"
        cat log
        exit 1
    fi
}

expect 0 'Built 4 combinations' --build "$build" hits seeds
expect 0 'Best: -DWEFT_LAYOUT_hits=WEFT_TILED -DWEFT_LAYOUT_seeds=WEFT_SOA' --time "$run" --figure "$figure" hits seeds
expect 0 '^ +1\* soa +tiled +33 +0 +1.000' --time "$run" --figure "$figure" --higher-is-better --json out.json hits seeds
grep -Fq '{"layouts": {"hits": "tiled", "seeds": "soa"}, "mean": 11, "margin": 0, "cost": 3, "tied_with_best": false' out.json
expect 0 'Sampling 3 of 4' --time "$run" --figure "$figure" --max-combinations 3 hits seeds
expect 0 'output \(11 bytes\) is the same' --time "$run" --check "$run | grep result" hits seeds
expect 0 'unchecked' --time "$run > /dev/null" hits seeds

# Run n prints n. After four untimed runs each combination gets one of 5 to 8, and then one of 9 to 12.
counting="$run | grep result; echo >> runs; echo cost: \$(wc -l < runs)"
expect 0 'Means of 2 runs' --time "$counting" --figure "$figure" --json out.json hits seeds
[ "$(grep -Ec '"figures": \[[5-8], (9|1[0-2])\]' out.json)" = 4 ]
expect 0 '^ +1\* [a-z]+ +[a-z]+ +15 +64 ' --figure "$figure" --check "$run | grep result" hits seeds \
    --time 'echo >> "$WEFT_LAYOUT_FOLDER/runs"; echo cost: $(wc -l < "$WEFT_LAYOUT_FOLDER/runs")0'

expect 1 'output of soa-tiled differs' --time "$run" hits seeds
expect 1 'no positive number' --time "$run" --figure 'price ([0-9]+)' hits seeds
expect 1 "no table called 'sedes'" --time "$run" --figure "$figure" hits sedes
expect 1 "'hits' is not WEFT_TILED" --figure "$figure" --time '"$WEFT_LAYOUT_FOLDER/../soa-soa/program"' hits
expect 1 'build command ended with status 3 for soa' --build 'exit 3' hits
expect 1 'cannot write' --time "$run" --figure "$figure" --json missing/out.json hits seeds
expect 2 'cannot be the name' --time true 'hits; true'
expect 2 'named twice' --time true hits hits
expect 2 'not soa, aos or tiled' --time true --layouts soa, hits
expect 2 'from 2 to' --time true --repeats -1 hits
expect 2 'parentheses' --time true --figure cost hits
