/** A hit as the Kalman filter sees it. Kernels and host code may both include this. */
#ifndef TRACK_PROPAGATION_MEASUREMENT_H
#define TRACK_PROPAGATION_MEASUREMENT_H

#include <weft/schema.h>

/** The `max_slope` of a hit whose cluster is not known, or says nothing about the track's direction. */
#define TRACK_ANY_SLOPE 1e9F

/** It fills one cache line, since a track reads scattered hits and needs nearly all of each. */
typedef struct WEFT_ALIGNED(16) track_measurement {
    float x, y, z; /* x and y count from the beam */
    uint32_t module;
    float u_error[3]; /* the module's u axis, as long as the hit's error along it */
    int32_t layer;
    float v_error[3];
    uint32_t id;                /* the point's id, which unlike a row is the same in every run */
    float min_slope, max_slope; /* the |cot(theta)| that the cluster's length allows */
    float radius, phi;
} track_measurement;

/* A row for each point on a layer, layer by layer. The order within a layer differs from run to run, so ties
 * are always broken by id. `point` is the row in the table of points. */
#define TRACK_MEASUREMENTS(SCALAR, COLUMN, JAGGED) \
    COLUMN(track_measurement, hit)                 \
    COLUMN(int32_t, point)
WEFT_TABLE(measurements, TRACK_MEASUREMENTS, WEFT_SOA);

#endif
