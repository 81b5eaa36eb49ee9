/* A loop for each function. The test `math_vectorises` counts those that vectorise. */
#include <weft/kernel.h>

#include "functions.h"

#define LOOP_OF(name, ours, theirs)                                                       \
    if (arg.function == FUNCTION_##name) {                                                \
        WEFT_FOR(block, i, arg.count) {                                                   \
            const real x = ((const WEFT_GLOBAL real *)arg.xs)[i];                         \
            __attribute__((unused)) const real y = ((const WEFT_GLOBAL real *)arg.ys)[i]; \
            ((WEFT_GLOBAL real *)arg.results)[i] = ours;                                  \
        }                                                                                 \
    }

WEFT_KERNEL(evaluate_floats, block, arg) {
    typedef float real;
    APPROXIMATE_FUNCTIONS(LOOP_OF)
    EXACT_FUNCTIONS(LOOP_OF)
}

WEFT_KERNEL(evaluate_doubles, block, arg) {
    typedef double real;
    APPROXIMATE_FUNCTIONS(LOOP_OF)
    EXACT_FUNCTIONS(LOOP_OF)
}
