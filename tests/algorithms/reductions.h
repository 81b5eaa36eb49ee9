/* The types of the reductions under test, and one that is declared apart from its definition. */
#ifndef WEFT_TESTS_ALGORITHMS_REDUCTIONS_H
#define WEFT_TESTS_ALGORITHMS_REDUCTIONS_H

#include <weft/reduction.h>

typedef struct summary {
    double wide_sum;
    float sum, least;
    uint32_t where, count;
} summary;

typedef struct colour {
    uint8_t parts[3];
} colour;

#define SUM_INDICES(VALUE, POINTER, VIEW) VALUE(uint64_t, factor)
WEFT_DECLARE_REDUCTION(sum_indices, uint64_t, SUM_INDICES);

#endif
