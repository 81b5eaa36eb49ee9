/**
 * The detector as a track meets it: cylinders around the beam and discs across it. Kernels include this.
 *
 * A layer has one fixed coordinate, its `position`: the radius of a cylinder or the z of a disc. The other of
 * the two runs along the layer, and is called `along`. Here and in all later stages, x and y count from the
 * beam.
 */
#ifndef TRACK_DETECTOR_LAYERS_H
#define TRACK_DETECTOR_LAYERS_H

#include <weft/kernel/math.h>

enum { TRACK_MAX_LAYERS = 64, TRACK_NO_LAYER = -1 };

/** A set of layers, with a bit for each. */
typedef uint64_t track_layer_set;

typedef struct WEFT_ALIGNED(16) track_layer {
    float position;
    float low, high;  /* the extent along the layer */
    float half_depth; /* modules lie up to this far in front of `position`, and behind it */
    /* The material, for a fast particle at normal incidence. */
    float radiation_lengths;
    float scattering;  /* the variance of the deflection in one plane times p^2, in GeV^2 */
    float energy_loss; /* in GeV */
    float max_slant;   /* a track that comes at a slant meets at most this many times as much */
    /* The mean variances of a hit's position, around the beam and along the layer, in mm^2. */
    float variance_around, variance_along;
    int32_t is_disc, is_pixel;
    uint32_t volume_id, layer_id;
} track_layer;

/** The layers fall into three groups, each in order of distance from the centre. */
enum { TRACK_CYLINDERS, TRACK_BACKWARD_DISCS, TRACK_FORWARD_DISCS, TRACK_LAYER_GROUPS };

typedef struct track_layers {
    int32_t count;
    int32_t group_first[TRACK_LAYER_GROUPS + 1]; /* the last entry equals `count` */
    track_layer_set group[TRACK_LAYER_GROUPS];
    /* For each layer, those that a track from the beam could meet after it, and before it. */
    track_layer_set outside[TRACK_MAX_LAYERS], inside[TRACK_MAX_LAYERS];
    track_layer layer[TRACK_MAX_LAYERS];
} track_layers;

WEFT_FUNCTION track_layer_set track_layer_bit(int32_t layer) {
    return (track_layer_set)1 << layer;
}

#endif
