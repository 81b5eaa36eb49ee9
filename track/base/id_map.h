/** Finds the row that has a 64-bit id. A zeroed map is empty. */
#ifndef TRACK_ID_MAP_H
#define TRACK_ID_MAP_H

#include <stddef.h>
#include <stdint.h>
#include <weft/status.h>

#define TRACK_NO_ROW UINT32_MAX

typedef struct track_id_map {
    struct track_id_slot *slots; /* NULL while the ids count up from `first_id` with their rows, as most do */
    uint64_t first_id;
    size_t capacity, count;
} track_id_map;

/** track_id_map_find for a map that has slots. */
uint32_t track_id_map_probe(const track_id_map *map, uint64_t id);

/** The id's row, or TRACK_NO_ROW. */
static inline uint32_t track_id_map_find(const track_id_map *map, uint64_t id) {
    if (map->slots)
        return track_id_map_probe(map, id);
    return id - map->first_id < map->count ? (uint32_t)(id - map->first_id) : TRACK_NO_ROW;
}

/** Adds an id that the map does not hold yet. */
weft_status track_id_map_add(track_id_map *map, uint64_t id, size_t row);
void track_id_map_free(track_id_map *map);

#endif
