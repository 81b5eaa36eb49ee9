#include "scopes.h"

#include <weft/kernel.h>

#define DEFINE_ENTER(name, scope, publishes)                                                 \
    WEFT_KERNEL(name, block, arg) {                                                          \
        WEFT_GLOBAL ledger *own = &arg.ledgers[weft_block_index(block)];                     \
        WEFT_LANES(block, i, arg.count) {                                                    \
            const uint32_t value = arg.values[i];                                            \
            weft_atomic_add(&own->counts[value % LEDGER_BINS], 1, scope, WEFT_RELAXED);      \
            weft_atomic_max(&own->highest[value % LEDGER_BINS], value, scope, WEFT_RELAXED); \
            weft_fence(scope, WEFT_SEQ_CST);                                                 \
            const uint32_t slot = weft_atomic_add(&own->entered, 1, scope, WEFT_RELAXED);    \
            weft_atomic_store(&own->slots[slot % LEDGER_SLOTS], value, scope, WEFT_RELAXED); \
            weft_fence(scope, WEFT_SEQ_CST);                                                 \
            if (publishes)                                                                   \
                weft_atomic_add(&own->published, 1, scope, WEFT_RELAXED);                    \
        }                                                                                    \
    }

DEFINE_ENTER(enter_in_block, WEFT_BLOCK, false)
DEFINE_ENTER(enter_in_grid, WEFT_GRID, false)
DEFINE_ENTER(enter_in_device, WEFT_DEVICE, false)
DEFINE_ENTER(enter_and_publish, WEFT_GRID, true)

typedef struct list {
    uint32_t keys[MOST_IN_LIST];
    int32_t places[MOST_IN_LIST];
} list;

WEFT_FUNCTION uint32_t digest_of(weft_block block, WEFT_SHARED list *own, int32_t length,
                                 int32_t collective) {
    if (collective == COLLECTIVE_SUM)
        return (uint32_t)WEFT_BLOCK_SUM(block, i, length, (float)(int32_t)(own->keys[i] % 256));
    if (collective == COLLECTIVE_MAX)
        return WEFT_BLOCK_MAX(block, i, length, own->keys[i]);
    if (collective == COLLECTIVE_SCAN) {
        const uint32_t total = weft_block_exclusive_scan(block, own->keys, length);
        return total + own->keys[length / 2];
    }
    WEFT_LANES(block, i, length)
        own->places[i] = i;
    weft_block_sort(block, own->keys, own->places, length);
    return own->keys[length / 2] + (uint32_t)own->places[length / 2];
}

WEFT_KERNEL_WITH(digest_lists, block, arg, 32, list, own) {
    WEFT_BLOCKS(block, number, arg.lists) {
        WEFT_LANES(block, i, arg.length)
            own->keys[i] = arg.values[number * arg.length + i];
        const uint32_t digest = digest_of(block, own, arg.length, arg.collective);
        WEFT_ONCE(block)
            arg.digests[number] = digest;
        weft_barrier(block);
    }
}
