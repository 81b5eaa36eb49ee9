#include "kernels.h"

#include <stdint.h>
#include <weft/kernel.h>

WEFT_KERNEL(add, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.values[i] += arg.amount;
    }
}

WEFT_KERNEL(poke, block, arg) {
    WEFT_ONCE(block) {
        *(WEFT_GLOBAL uint32_t *)arg.address = 1; /* NOLINT(performance-no-int-to-ptr) */
    }
}

enum { CROWDED_WORDS = WEFT_MAX_SHARED_BYTES / sizeof(uint32_t) };

typedef struct crowded_shared {
    uint32_t words[CROWDED_WORDS];
} crowded_shared;

WEFT_KERNEL_WITH(crowded_scan, block, arg, CROWDED_LANES, crowded_shared, shared) {
    WEFT_SHARED uint32_t *last = shared->words + CROWDED_WORDS - CROWDED_LANES;
    WEFT_LANES(block, i, CROWDED_LANES) {
        last[i] = arg.values[i];
    }
    (void)weft_block_exclusive_scan(block, last, CROWDED_LANES);
    WEFT_LANES(block, i, CROWDED_LANES) {
        arg.values[i] = last[i];
    }
}

enum { TUNED_LANES = WEFT_TUNE(32, 128) };

WEFT_KERNEL_WITH(tuned_sum, block, arg, TUNED_LANES, weft_no_shared, unused) {
    WEFT_LANES(block, i, arg.count) {
        weft_atomic_add(arg.sum, (uint32_t)i, WEFT_BLOCK, WEFT_RELAXED);
    }
}

WEFT_FUNCTION uint32_t dot(uint32_t local, uint32_t constant) {
    return local * constant;
}

WEFT_KERNEL(reserved, block, arg) {
    WEFT_ONCE(block) {
        *arg.global = dot(arg.half, arg.length);
    }
}

WEFT_KERNEL_WITH(note_places, block, arg, WEFT_WARP_LANES, weft_no_shared, shared) {
    WEFT_ONCE(block) {
        arg.places[weft_block_index(block)] =
            (uint32_t)(weft_block_coordinate(block, 0) << 16 | weft_block_coordinate(block, 1) << 8 |
                       weft_block_coordinate(block, 2));
    }
}
