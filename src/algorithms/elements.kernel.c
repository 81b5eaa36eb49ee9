/* The algorithms' kernels that serve elements of every size. */
#include <weft/kernel.h>

#include "algorithms/kernels/units.h"
#include "algorithms/plans.h"

WEFT_KERNEL(weft_fill_units, block, arg) {
    const uint64_t length = weft_length_of(arg.count, arg.live);
    if (arg.unit == sizeof(uint64_t)) {
        WEFT_FOR(block, i, length) {
            ((WEFT_GLOBAL uint64_t *)arg.target)[i] = arg.value;
        }
    } else if (arg.unit == sizeof(uint32_t)) {
        WEFT_FOR(block, i, length) {
            ((WEFT_GLOBAL uint32_t *)arg.target)[i] = (uint32_t)arg.value;
        }
    } else {
        WEFT_FOR(block, i, length) {
            ((WEFT_GLOBAL uint8_t *)arg.target)[i] = (uint8_t)arg.value;
        }
    }
}

WEFT_KERNEL(weft_move_elements, block, arg) {
    const uint64_t source_length = weft_length_of(arg.source_count, arg.source_live);
    WEFT_FOR(block, i, weft_length_of(arg.count, arg.live)) {
        const uint64_t index = !arg.indices ? i
                               : arg.index_bytes == sizeof(uint32_t)
                                   ? ((const WEFT_GLOBAL uint32_t *)arg.indices)[i]
                                   : ((const WEFT_GLOBAL uint64_t *)arg.indices)[i];
        const bool exists = index < source_length;
        WEFT_GLOBAL char *target = arg.target + offset_of(arg.target_walk, i);
        move_element(target, exists ? arg.source + offset_of(arg.source_walk, index) : target,
                     arg.target_walk.element_bytes, arg.unit, exists);
    }
}

/* Turns each strip's counts into the sums of the earlier strips', and adds a row of totals. */
WEFT_KERNEL(weft_sum_digits, block, arg) {
    WEFT_FOR(block, digit, WEFT_DIGITS) {
        uint64_t sum = 0;
        for (uint64_t strip = 0; strip < arg.strips; strip++) {
            const uint64_t count = arg.counts[strip * WEFT_DIGITS + digit];
            arg.counts[strip * WEFT_DIGITS + digit] = sum;
            sum += count;
        }
        arg.counts[(uint64_t)arg.strips * WEFT_DIGITS + digit] = sum;
    }
}
