/** One event with all that was found in it. */
#ifndef TRACK_SAMPLE_H
#define TRACK_SAMPLE_H

#include "track/score/tracks.h"

/** `prefix` is NULL if there is no event. */
typedef struct track_sample {
    const char *prefix;
    size_t index;
    track_record record;
    weft_track_result *result;
    /* With truth, one of these two is filled. */
    uint32_t *seed_particles; /* for each seed a row of the particles, or TRACK_NO_ROW for a fake */
    track_verdicts verdicts;
} track_sample;

#endif
