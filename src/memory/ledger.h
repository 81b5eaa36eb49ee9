/** A resource's blocks by address. Adding never fails: a table that cannot grow gets longer chains. */
#ifndef WEFT_MEMORY_LEDGER_H
#define WEFT_MEMORY_LEDGER_H

#include "memory/block.h"

enum { WEFT_LEDGER_FIRST_BITS = 6 };

typedef struct weft_ledger {
    weft_memory_block **buckets;
    unsigned bits;
    size_t count;
    weft_memory_block *first_buckets[1 << WEFT_LEDGER_FIRST_BITS];
} weft_ledger;

void weft_ledger_init(weft_ledger *ledger);
void weft_ledger_destroy(weft_ledger *ledger);
void weft_ledger_add(weft_ledger *ledger, weft_memory_block *block);
void weft_ledger_remove(weft_ledger *ledger, const weft_memory_block *block);

/** The block after `block`, or with NULL the first, in no particular order. */
weft_memory_block *weft_ledger_next(const weft_ledger *ledger, const weft_memory_block *block);

static inline size_t weft_ledger_bucket(const weft_ledger *ledger, const void *pointer) {
    return (size_t)((uintptr_t)pointer / WEFT_DEFAULT_ALIGNMENT * UINT64_C(0x9E3779B97F4A7C15) >>
                    (64 - ledger->bits));
}

static inline weft_memory_block *weft_ledger_find(const weft_ledger *ledger, const void *pointer) {
    weft_memory_block *block = ledger->buckets[weft_ledger_bucket(ledger, pointer)];
    while (block && block->pointer != pointer)
        block = block->next_in_bucket;
    return block;
}

#endif
