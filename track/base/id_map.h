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

/** The id's row, or TRACK_NO_ROW. */
uint32_t track_id_map_find(const track_id_map *map, uint64_t id);
/** Adds an id that the map does not hold yet. */
weft_status track_id_map_add(track_id_map *map, uint64_t id, size_t row);
void track_id_map_free(track_id_map *map);

#endif
