/** All that the kernels know of the experiment: its layers, field, beam and sensors. Kernels include this. */
#ifndef TRACK_DETECTOR_APPARATUS_H
#define TRACK_DETECTOR_APPARATUS_H

#include "field.h"
#include "layers.h"
#include "tubes.h"

#include <weft/schema.h>

typedef struct track_beam {
    float x, y, z; /* the middle of the luminous region, in the detector file's coordinates */
    float length;  /* the standard deviation of the collisions along z */
} track_beam;

/** One copy lies in device memory for all events. Kernels take it as POINTER(const track_apparatus, ...). */
typedef struct track_apparatus {
    track_beam beam;
    float central_bending; /* the curvature in 1/mm of a track with pT = 1 GeV at the centre; positive */
    track_layers layers;
    track_tubes tubes;
    track_field field;
} track_apparatus;

/* One row. */
#define TRACK_APPARATUS(SCALAR, COLUMN, JAGGED) COLUMN(track_apparatus, whole)
WEFT_TABLE(apparatus_table, TRACK_APPARATUS, WEFT_SOA);

/** What makes a measurement of a point on a module. */
typedef struct track_sensor {
    int32_t layer;                /* TRACK_NO_LAYER for a module that is not used */
    float u_error[3], v_error[3]; /* the module's axes, each as long as a hit's error along it */
    float pitch_over_depth;       /* along v; 0 if the length of a cluster says nothing */
    float inner_half_u;           /* a cluster whose centre has a greater |u| may be cut by the edge */
    int32_t last_v_channel;
} track_sensor;

/* A row for each module of the detector. */
#define TRACK_SENSORS(SCALAR, COLUMN, JAGGED) COLUMN(track_sensor, sensor)
WEFT_TABLE(sensors, TRACK_SENSORS, WEFT_SOA);

#endif
