/* Times a case and its baseline in alternating turns, so that both meet the same machine. */
#include "harness.h"

#include "support/clock.h"

#include <stdlib.h>

enum { LEAST_ROUNDS = 3, ROUNDS = 32, ROUNDS_WITH_THREADS = 6, SAMPLES_IN_TURN = 256 };

/* OpenMP's workers and Weft's spin for a while after their work, and would take each other's cores. */
static const struct timespec spinning_time = {.tv_nsec = 25000000};

typedef struct contender {
    bench_function *run;
    size_t count;
    double samples[ROUNDS * SAMPLES_IN_TURN];
} contender;

static double own_seconds;

void bench_set_seconds(double seconds) {
    own_seconds = seconds;
}

static double time_call(const bench_case *measured, bench_function *run) {
    if (measured->prepare)
        measured->prepare(measured->context);
    own_seconds = -1;
    const uint64_t start = monotonic_nanoseconds();
    run(measured->context);
    const double seconds = (double)(monotonic_nanoseconds() - start) * 1e-9;
    return own_seconds >= 0 ? own_seconds : seconds;
}

static bool has_workers(void) {
    return bench_device_is("threads") && !settings.is_quick;
}

static void take_turn(const bench_case *measured, contender *side, double seconds) {
    if (!side->run)
        return;
    if (has_workers())
        nanosleep(&spinning_time, NULL);
    const double start = monotonic_seconds();
    if (has_workers() || side->count == 0) {
        do
            time_call(measured, side->run);
        while (monotonic_seconds() - start < seconds / 4);
    }
    const size_t limit = side->count + SAMPLES_IN_TURN;
    do
        side->samples[side->count++] = time_call(measured, side->run);
    while (side->count < limit && monotonic_seconds() - start < seconds);
}

static int compare_seconds(const void *left, const void *right) {
    const double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

static double median(contender *side) {
    if (side->count == 0)
        return 0;
    qsort(side->samples, side->count, sizeof *side->samples, compare_seconds);
    return (side->samples[(side->count - 1) / 2] + side->samples[side->count / 2]) / 2;
}

bench_times measure_case(const bench_case *measured) {
    static contender sides[2];
    sides[0].run = measured->ours;
    sides[1].run = measured->baseline;
    sides[0].count = sides[1].count = 0;

    const int rounds = settings.is_quick ? 1 : has_workers() ? ROUNDS_WITH_THREADS : ROUNDS;
    const double turn_seconds = settings.is_quick ? 0 : settings.seconds / (2 * rounds);
    double spent = 0;
    for (int round = 0; round < rounds && (round < LEAST_ROUNDS || spent < settings.seconds); round++) {
        const double start = monotonic_seconds();
        take_turn(measured, &sides[round % 2], turn_seconds);
        take_turn(measured, &sides[1 - round % 2], turn_seconds);
        if (round > 0) /* the first may have compiled kernels */
            spent += monotonic_seconds() - start - (has_workers() ? 2e-9 * (double)spinning_time.tv_nsec : 0);
    }
    return (bench_times){median(&sides[0]), median(&sides[1])};
}
