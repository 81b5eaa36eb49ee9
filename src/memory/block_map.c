#include "memory/block_map.h"

#include "core/heap.h"

static size_t bucket_count(const weft_block_map *map) {
    return (size_t)1 << map->bits;
}

void weft_block_map_init(weft_block_map *map) {
    *map = (weft_block_map){.buckets = map->first_buckets, .bits = WEFT_BLOCK_MAP_FIRST_BITS};
}

void weft_block_map_destroy(weft_block_map *map) {
    if (map->buckets != map->first_buckets)
        weft_heap_free((void *)map->buckets);
}

static void link_block(weft_block_map *map, weft_memory_block *block) {
    weft_memory_block **bucket = &map->buckets[weft_block_map_bucket(map, block->pointer)];
    block->next_in_bucket = *bucket;
    *bucket = block;
}

static void grow(weft_block_map *map) {
    size_t old_count = bucket_count(map);
    weft_memory_block **old = map->buckets, **buckets = (weft_memory_block **)weft_heap_allocate_array(
                                                2 * old_count, sizeof(weft_memory_block *));
    if (!buckets)
        return;
    map->buckets = buckets;
    map->bits++;
    for (size_t i = 0; i < old_count; i++) {
        while (old[i]) {
            weft_memory_block *block = old[i];
            old[i] = block->next_in_bucket;
            link_block(map, block);
        }
    }
    if (old != map->first_buckets)
        weft_heap_free((void *)old);
}

void weft_block_map_add(weft_block_map *map, weft_memory_block *block) {
    if (++map->count > bucket_count(map))
        grow(map);
    link_block(map, block);
}

void weft_block_map_remove(weft_block_map *map, const weft_memory_block *block) {
    weft_memory_block **link = &map->buckets[weft_block_map_bucket(map, block->pointer)];
    while (*link != block)
        link = &(*link)->next_in_bucket;
    *link = block->next_in_bucket;
    map->count--;
}

weft_memory_block *weft_block_map_next(const weft_block_map *map, const weft_memory_block *block) {
    if (block && block->next_in_bucket)
        return block->next_in_bucket;
    for (size_t i = block ? weft_block_map_bucket(map, block->pointer) + 1 : 0; i < bucket_count(map); i++)
        if (map->buckets[i])
            return map->buckets[i];
    return NULL;
}
