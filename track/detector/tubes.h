/** Material that has no sensors, such as the beam pipe. Kernels include this. */
#ifndef TRACK_DETECTOR_TUBES_H
#define TRACK_DETECTOR_TUBES_H

#include <weft/kernel/math.h>

enum { TRACK_MAX_TUBES = 8 };

/** A thin cylinder around the beam, with its middle at z = 0. */
typedef struct track_tube {
    float radius, half_length;
    float radiation_lengths, energy_loss; /* as a layer's */
} track_tube;

typedef struct track_tubes {
    int32_t count;
    track_tube tube[TRACK_MAX_TUBES];
} track_tubes;

#endif
