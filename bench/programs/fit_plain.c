/* The Kalman fit, one track after another. */
#include "plain.h"

typedef float real;
#define FMA fmaf
#define SQRT sqrtf
#include "fit_arithmetic.h"

PROGRAM(fit) {
    const fit_problem given = *(const fit_problem *)problem;
    float *restrict const out = result;
    TIMED(NULL)
        for (int32_t track = 0; track < given.tracks; track++) {
            const hit *next = given.hits + given.offsets[track];
            const hit *const end = given.hits + given.offsets[track + 1];
            float state[STATE_SIZE];
            start(state, next->x, next->y, next->z);
            for (next++; next < end; next++) {
                predict(state, next->z);
                update(state, next->x, next->y, next->variance);
            }
            UNROLLED(k, FIT_RESULTS)
                out[k * given.tracks + track] = state[k];
        }
}
