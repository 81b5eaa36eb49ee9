#include "memory/ledger.h"

#include "core/heap.h"

static size_t bucket_count(const weft_ledger *ledger) {
    return (size_t)1 << ledger->bits;
}

void weft_ledger_init(weft_ledger *ledger) {
    *ledger = (weft_ledger){.buckets = ledger->first_buckets, .bits = WEFT_LEDGER_FIRST_BITS};
}

void weft_ledger_destroy(weft_ledger *ledger) {
    if (ledger->buckets != ledger->first_buckets)
        weft_heap_free((void *)ledger->buckets);
}

static void link_block(weft_ledger *ledger, weft_memory_block *block) {
    weft_memory_block **bucket = &ledger->buckets[weft_ledger_bucket(ledger, block->pointer)];
    block->next_in_bucket = *bucket;
    *bucket = block;
}

static void grow(weft_ledger *ledger) {
    size_t old_count = bucket_count(ledger);
    weft_memory_block **old = ledger->buckets, **buckets = (weft_memory_block **)weft_heap_allocate_array(
                                                   2 * old_count, sizeof(weft_memory_block *));
    if (!buckets)
        return;
    ledger->buckets = buckets;
    ledger->bits++;
    for (size_t i = 0; i < old_count; i++) {
        while (old[i]) {
            weft_memory_block *block = old[i];
            old[i] = block->next_in_bucket;
            link_block(ledger, block);
        }
    }
    if (old != ledger->first_buckets)
        weft_heap_free((void *)old);
}

void weft_ledger_add(weft_ledger *ledger, weft_memory_block *block) {
    if (++ledger->count > bucket_count(ledger))
        grow(ledger);
    link_block(ledger, block);
}

void weft_ledger_remove(weft_ledger *ledger, const weft_memory_block *block) {
    weft_memory_block **link = &ledger->buckets[weft_ledger_bucket(ledger, block->pointer)];
    while (*link != block)
        link = &(*link)->next_in_bucket;
    *link = block->next_in_bucket;
    ledger->count--;
}

weft_memory_block *weft_ledger_next(const weft_ledger *ledger, const weft_memory_block *block) {
    if (block && block->next_in_bucket)
        return block->next_in_bucket;
    for (size_t i = block ? weft_ledger_bucket(ledger, block->pointer) + 1 : 0; i < bucket_count(ledger); i++)
        if (ledger->buckets[i])
            return ledger->buckets[i];
    return NULL;
}
