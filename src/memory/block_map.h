/** A resource's blocks by address. Adding never fails: a table that cannot grow gets longer chains. */
#ifndef WEFT_MEMORY_BLOCK_MAP_H
#define WEFT_MEMORY_BLOCK_MAP_H

#include "memory/block.h"

enum { WEFT_BLOCK_MAP_FIRST_BITS = 6 };

typedef struct weft_block_map {
    weft_memory_block **buckets;
    unsigned bits;
    size_t count;
    weft_memory_block *first_buckets[1 << WEFT_BLOCK_MAP_FIRST_BITS];
} weft_block_map;

void weft_block_map_init(weft_block_map *map);
void weft_block_map_destroy(weft_block_map *map);
void weft_block_map_add(weft_block_map *map, weft_memory_block *block);
void weft_block_map_remove(weft_block_map *map, const weft_memory_block *block);

/** The block after `block`, or with NULL the first, in no particular order. */
weft_memory_block *weft_block_map_next(const weft_block_map *map, const weft_memory_block *block);

static inline size_t weft_block_map_bucket(const weft_block_map *map, const void *pointer) {
    return (size_t)((uintptr_t)pointer / WEFT_DEFAULT_ALIGNMENT * UINT64_C(0x9E3779B97F4A7C15) >>
                    (64 - map->bits));
}

static inline weft_memory_block *weft_block_map_find(const weft_block_map *map, const void *pointer) {
    weft_memory_block *block = map->buckets[weft_block_map_bucket(map, pointer)];
    while (block && block->pointer != pointer)
        block = block->next_in_bucket;
    return block;
}

#endif
