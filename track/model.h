/** What is read from files and written to them, in mm, GeV and rad. */
#ifndef TRACK_MODEL_H
#define TRACK_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TRACK_MAX_CHANNEL = 65533, /* leaves a gap between rows and modules in a cell's key */
    TRACK_MAX_PHI_BINS = 4096,
    TRACK_MAX_SEEDS_PER_MIDDLE = 16,
};

#define TRACK_GEV_PER_MM_AND_TESLA 2.99792458e-4

/** The selection of docs/tracking.md. The defaults are in the comments. */
typedef struct track_cuts {
    double field;                   /* 1.99724 T; positive */
    double min_pt;                  /* 0.5 */
    double scattering_max_pt;       /* 10 */
    double radiation_lengths;       /* 0.05 */
    double scattering_sigmas;       /* 3 */
    double max_radius;              /* 200 */
    double max_z;                   /* 2000 */
    int phi_bins;                   /* 78; 1 to TRACK_MAX_PHI_BINS */
    double min_delta_radius;        /* 20; not negative */
    double max_delta_radius;        /* 80 */
    double max_delta_z;             /* 450 */
    double max_cot_theta;           /* 27.2845 */
    double max_z_origin;            /* 250 */
    double max_impact;              /* 10 */
    double curvature_tolerance;     /* 3e-5 */
    double min_top_separation;      /* 5 */
    double confirmation_weight;     /* 200 */
    double outer_radius;            /* 150 */
    double inner_top_weight;        /* 200 */
    double outer_bottom_weight;     /* 400 */
    double outer_bottom_min_weight; /* 380 */
    int seeds_per_middle;           /* 5; 1 to TRACK_MAX_SEEDS_PER_MIDDLE */
    double keep_weight;             /* 200 */
    double keep_bottom_radius;      /* 43 */
    double sigma_qopt;              /* 0.1 */
    double sigma_relative_pt;       /* 0.1 */
    double sigma_theta;             /* 1 degree */
} track_cuts;

typedef struct track_module {
    uint32_t volume_id, layer_id, module_id;
    double centre[3], u_axis[3], v_axis[3];
    double half_thickness, half_u, half_v, pitch_u, pitch_v; /* module_t, module_maxhu, module_hv, ... */
    double drift_angle;
} track_module;

/** Modules in order of (volume, layer, module); cells, hits and points name one by its index here. */
typedef struct track_detector {
    track_module *modules;
    size_t module_count;
} track_detector;

static inline uint64_t track_cell_key(uint32_t module, uint32_t ch0, uint32_t ch1) {
    return (uint64_t)module << 32 | (uint64_t)ch1 << 16 | ch0;
}

typedef struct track_hit {
    uint64_t id;
    uint32_t module;
    float x, y, z;
} track_hit;

/** The selected volumes of an event: its cells or, if `from_hits`, its hits. */
typedef struct track_event {
    bool from_hits;
    size_t cell_count;
    uint64_t *cell_keys; /* strictly ascending */
    float *cell_values;  /* positive */
    size_t hit_count;
    track_hit *hits; /* in order of id */
} track_event;

typedef struct track_point {
    uint32_t id; /* the index of the cluster's first cell, or of the hit, in the event */
    uint32_t module, cell_count;
    float u, v, x, y, z;
} track_point;

typedef struct track_seed {
    uint32_t bottom, middle, top; /* ids of points */
    float weight, z_vertex, loc0, loc1, phi, theta, qop, var_qop;
} track_seed;

/** Points are in order of id, and seeds in order of (middle, bottom, top). */
typedef struct track_result {
    size_t point_count, seed_count;
    track_point *points;
    track_seed *seeds;
    uint32_t *cell_points; /* for each of the event's cells, the id of its point */
} track_result;

#endif
