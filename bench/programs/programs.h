/*
 * Whole programs, from arrays on the host to results on the host, each in several forms:
 *
 *   NAME.kernel.c, NAME.c      with Weft, for all devices; also built with --fast-math for CUDA
 *   NAME.cu                    the CUDA twin, as nvcc builds it by default, and with Weft's arithmetic
 *   NAME_plain.c               plain C, for each instruction set
 *   NAME_arithmetic.h          what the twin and plain C share
 *
 * The build names each form of a program through PROGRAM_FORM. It defines PROGRAM_MAY_ROUND_FREELY for the
 * two that need not give the same bits every time: Weft's with --fast-math, and nvcc's default. All forms
 * time only the work between the copies.
 */
#ifndef WEFT_BENCH_PROGRAMS_PROGRAMS_H
#define WEFT_BENCH_PROGRAMS_PROGRAMS_H

#include "problems.h"

#include "bench.h"

#ifndef __cplusplus
#include <weft/weft.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Solves a problem of problems.h. */
typedef void program_form(const void *problem, void *result);

#define PROGRAM_JOIN_NOW(name, form) name##_##form
#define PROGRAM_JOIN(name, form) PROGRAM_JOIN_NOW(name, form)
#define PROGRAM(name) void PROGRAM_JOIN(name, PROGRAM_FORM)(const void *problem, void *result)

#define DECLARE_PLAIN_FORMS(name) program_form name##_baseline, name##_avx2, name##_avx512
#define DECLARE_FORMS(name)                                                     \
    program_form name##_weft, name##_fast_math, name##_twin, name##_exact_twin; \
    DECLARE_PLAIN_FORMS(name)

DECLARE_FORMS(fit);
DECLARE_FORMS(clustering);
DECLARE_FORMS(histories);
DECLARE_FORMS(product);
DECLARE_FORMS(gravity);
DECLARE_FORMS(heat);
DECLARE_PLAIN_FORMS(fit_by_hand);

typedef struct program_clock {
    int runs;
    double start;
} program_clock;

/* Whether to run the work once more. `wait` waits for it, and is NULL for work that is done when it returns.
 */
bool program_clock_tick(program_clock *clock, void (*wait)(void));

/* Runs the statement that follows once to warm up, then times it, and gives that time to the benchmark. */
#define TIMED(wait) for (program_clock timing = {0, 0}; program_clock_tick(&timing, wait);)

#ifdef __cplusplus
}
#endif

#endif
