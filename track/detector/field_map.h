/** A magnetic field that a file gives on a grid in r and z. Lengths are in mm, and fields in tesla. */
#ifndef TRACK_DETECTOR_FIELD_MAP_H
#define TRACK_DETECTOR_FIELD_MAP_H

#include "track/base/setting.h"

typedef struct track_field_point {
    double r, z, radial, axial;
} track_field_point;

/** A zeroed map is none. It is to be freed even after a failure. */
typedef struct track_field_map {
    char path[TRACK_SETTING_TEXT_BYTES];
    track_field_point *points; /* in order of z, and then of r */
    size_t point_count, r_count;
} track_field_map;

/** Reads the columns r, z, br and bz, in rows of any order that fill a grid. */
weft_status track_field_map_read(track_field_map *map, const char *path);
weft_status track_field_map_copy(track_field_map *target, const track_field_map *source);
void track_field_map_free(track_field_map *map);

/**
 * Interpolates the field, which beyond the map stays as at its edge. A map that begins at z = 0 is mirrored
 * there, as a solenoid's field is.
 */
track_field_point track_field_map_at(const track_field_map *map, double r, double z);

/** The largest r, and the largest |z| that the map reaches on both sides. */
track_field_point track_field_map_reach(const track_field_map *map);

#endif
