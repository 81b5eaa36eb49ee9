/** What a charged particle leaves in a module. */
#ifndef TRACK_SENSOR_H
#define TRACK_SENSOR_H

#include "track/io/record.h"

/** A straight passage through a module's middle plane at (u, v), with its slopes against the depth. */
typedef struct track_crossing {
    uint32_t module;
    double u, v, u_slope, v_slope;
} track_crossing;

/** Adds the cells that fire, each with the length of path whose charge it collects, and their hit. */
weft_status track_sensor_fire(track_record *record, const track_detector *detector, track_crossing crossing);

#endif
