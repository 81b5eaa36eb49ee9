#include "id_map.h"

#include "array.h"
#include "random.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1024, RUN_BITS = 3 };

struct track_id_slot {
    uint64_t id;
    uint32_t row_plus_one; /* zero marks a free slot */
};

/* Ids often come in order: runs of neighbours stay together, which saves most cache misses. */
static struct track_id_slot *slot_for(const track_id_map *map, uint64_t id) {
    size_t at = track_mix_bits(id >> RUN_BITS) + id;
    for (;; at += (1 << RUN_BITS) + 1) {
        struct track_id_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->row_plus_one || slot->id == id)
            return slot;
    }
}

static void insert(track_id_map *map, uint64_t id, size_t row) {
    *slot_for(map, id) = (struct track_id_slot){.id = id, .row_plus_one = (uint32_t)row + 1};
}

static weft_status grow(track_id_map *map) {
    track_id_map larger = {.capacity = FIRST_CAPACITY, .count = map->count};
    while (larger.capacity < 4 * map->count)
        larger.capacity *= 2;
    larger.slots = track_allocate(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return WEFT_ERROR_MEMORY;
    for (size_t row = 0; !map->slots && row < map->count; row++)
        insert(&larger, map->first_id + row, row);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].row_plus_one)
            *slot_for(&larger, map->slots[i].id) = map->slots[i];
    free(map->slots);
    *map = larger;
    return WEFT_OK;
}

uint32_t track_id_map_probe(const track_id_map *map, uint64_t id) {
    return slot_for(map, id)->row_plus_one - 1;
}

weft_status track_id_map_add(track_id_map *map, uint64_t id, size_t row) {
    if (map->count == 0)
        map->first_id = id;
    if (map->slots || row != map->count || id - map->first_id != row) {
        if (2 * map->count >= map->capacity)
            WEFT_TRY(grow(map));
        insert(map, id, row);
    }
    map->count++;
    return WEFT_OK;
}

void track_id_map_free(track_id_map *map) {
    free(map->slots);
    *map = (track_id_map){0};
}
