/** ACTS names a surface by a geometry_id, in which the ids of its volume, its layer and so on are packed. */
#ifndef TRACK_DETECTOR_GEOMETRY_ID_H
#define TRACK_DETECTOR_GEOMETRY_ID_H

#include <stdbool.h>
#include <stdint.h>

typedef struct track_geometry_id {
    uint32_t volume, boundary, layer, approach, module, extra;
} track_geometry_id;

static inline track_geometry_id track_unpack_geometry_id(uint64_t id) {
    return (track_geometry_id){.volume = (uint32_t)(id >> 56),
                               .boundary = id >> 48 & 0xFF,
                               .layer = id >> 36 & 0xFFF,
                               .approach = id >> 28 & 0xFF,
                               .module = id >> 8 & 0xFFFFF,
                               .extra = id & 0xFF};
}

/** The other surfaces only bound volumes and layers, or carry material. */
static inline bool track_is_sensor(track_geometry_id id) {
    return id.module > 0 && id.boundary == 0 && id.approach == 0;
}

#endif
