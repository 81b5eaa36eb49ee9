#include "collectives.h"

#include <weft/kernel.h>

/* No barriers stand between the steps: the collectives bring their own. */
#define DEFINE_TRIAL_KERNEL(type, lanes)                                                                    \
    typedef struct staged_##type##_##lanes {                                                                \
        type values[MOST_VALUES];                                                                           \
    } staged_##type##_##lanes;                                                                              \
    WEFT_FUNCTION answers_##type reduce_##type##_##lanes(weft_block block, WEFT_SHARED const type *values,  \
                                                         int32_t count) {                                   \
        answers_##type told;                                                                                \
        told.sum = WEFT_BLOCK_SUM(block, i, count, values[i]);                                              \
        told.least = WEFT_BLOCK_MIN(block, i, count, values[i]);                                            \
        told.greatest = WEFT_BLOCK_MAX(block, i, count, values[i]);                                         \
        told.any = WEFT_BLOCK_ANY(block, i, count, values[i] == 3);                                         \
        told.all = WEFT_BLOCK_ALL(block, i, count, values[i] != 5);                                         \
        return told;                                                                                        \
    }                                                                                                       \
    WEFT_KERNEL_WITH(try_##type##_##lanes, block, arg, lanes, staged_##type##_##lanes, staged) {            \
        WEFT_GLOBAL trial_##type *trial = (WEFT_GLOBAL trial_##type *)arg.trials + weft_block_index(block); \
        const int32_t count = trial->count;                                                                 \
        WEFT_LANES(block, i, MOST_VALUES)                                                                   \
            staged->values[i] = trial->values[i];                                                           \
        answers_##type told = reduce_##type##_##lanes(block, staged->values, count);                        \
        told.top_count = WEFT_BLOCK_TOP(block, i, count, staged->values[i], TOP_COUNT, trial->top);         \
        told.exclusive_total = weft_block_exclusive_scan(block, staged->values, count);                     \
        WEFT_LANES(block, i, MOST_VALUES)                                                                   \
            trial->exclusive[MOST_VALUES - 1 - i] = staged->values[MOST_VALUES - 1 - i];                    \
        told.inclusive_total = weft_block_inclusive_scan(block, trial->inclusive, count);                   \
        weft_block_sort(block, trial->keys, trial->payloads, count);                                        \
        WEFT_LANES(block, i, WITNESSES)                                                                     \
            trial->told[i] = told;                                                                          \
    }

EACH_TRIAL_KERNEL(DEFINE_TRIAL_KERNEL)
