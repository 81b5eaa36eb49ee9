/* A sparse array: a record of a fixed size for each key that has been asked for. */
#ifndef WEFT_BACKENDS_CHECK_WATCH_SPARSE_H
#define WEFT_BACKENDS_CHECK_WATCH_SPARSE_H

#include <stddef.h>
#include <stdint.h>

/* Zero at first. It is an open-addressed hash table, in which an entry with no record is empty. */
typedef struct weft_sparse {
    struct weft_sparse_entry {
        uint64_t key;
        void *record;
    } * entries;
    size_t count, capacity;
} weft_sparse;

static inline struct weft_sparse_entry *weft_sparse_entry_of(const weft_sparse *sparse, uint64_t key) {
    size_t index = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (sparse->capacity - 1);
    while (sparse->entries[index].record && sparse->entries[index].key != key)
        index = (index + 1) & (sparse->capacity - 1);
    return &sparse->entries[index];
}

/* The key's record, or NULL. */
static inline void *weft_sparse_find(const weft_sparse *sparse, uint64_t key) {
    return sparse->count ? weft_sparse_entry_of(sparse, key)->record : NULL;
}

/* A zeroed record for a key that has none, or NULL for lack of memory. Records never move. */
void *weft_sparse_add(weft_sparse *sparse, uint64_t key, size_t record_bytes);

/* Frees all records. */
void weft_sparse_clear(weft_sparse *sparse);

#endif
