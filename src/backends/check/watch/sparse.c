#include "sparse.h"

#include <stdbool.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

static bool grow(weft_sparse *sparse) {
    weft_sparse grown = {.count = sparse->count,
                         .capacity = sparse->capacity ? 2 * sparse->capacity : FIRST_CAPACITY};
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < sparse->capacity; i++) {
        if (sparse->entries[i].record)
            *weft_sparse_entry_of(&grown, sparse->entries[i].key) = sparse->entries[i];
    }
    free(sparse->entries);
    *sparse = grown;
    return true;
}

void *weft_sparse_add(weft_sparse *sparse, uint64_t key, size_t record_bytes) {
    if (2 * sparse->count >= sparse->capacity && !grow(sparse))
        return NULL;
    void *record = calloc(1, record_bytes);
    if (record) {
        *weft_sparse_entry_of(sparse, key) = (struct weft_sparse_entry){key, record};
        sparse->count++;
    }
    return record;
}

void weft_sparse_clear(weft_sparse *sparse) {
    for (size_t i = 0; i < sparse->capacity; i++)
        free(sparse->entries[i].record);
    free(sparse->entries);
    *sparse = (weft_sparse){0};
}
