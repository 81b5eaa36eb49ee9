/* Helices in a detector of nine cylinders and ten discs with no gaps, and the tracks that are found for them.
 */
#ifndef TRACK_TESTS_TOY_EVENT_H
#define TRACK_TESTS_TOY_EVENT_H

#include "track/support.h"

#include <weft/track.h>

enum { TOY_MAX_HITS = 1 << 15 };

typedef struct toy_particle {
    double pt, phi, slope, charge;
    double x, y, z;
    double turns;             /* how far it is followed; 0 for as long as it moves outwards */
    unsigned missed;          /* a bit for each of its crossings that leaves no hit */
    double kink_radius, kink; /* just past this radius, its azimuth turns by so much */
} toy_particle;

/* Set `field`, which is otherwise 2 T, before adding particles. A hit's id is its number from 0. */
typedef struct toy_event {
    double field;
    weft_track_detector *detector;
    weft_tracker *tracker;
    weft_track_stream *stream;
    weft_track_hits_row hits[TOY_MAX_HITS];
    int hit_count;
    uint32_t track_of_hit[TOY_MAX_HITS];
    uint64_t track_count, digest; /* of all of the tracks' columns */
    uint64_t random;
} toy_event;

/* The hits of one particle, in the order of its flight. */
typedef struct toy_hits {
    int first, count;
} toy_hits;

toy_event *toy_begin(void);
void toy_end(toy_event *event);

/* Uniform from `low` to `high`. */
double toy_random(toy_event *event, double low, double high);
toy_hits toy_add(toy_event *event, toy_particle at);
/* Adds hits at random places. */
void toy_add_noise(toy_event *event, int count);
/* Adds hits on a cylinder, counted from 0, at random within these distances of phi = 1 and of z = 0. */
void toy_add_patch(toy_event *event, int layer, int count, double half_phi, double half_z);

/* Opens a tracker anew, with settings as names and values in turn. */
#define toy_open(event, device, ...) toy_open_with(event, device, (const char *const[]){__VA_ARGS__, NULL})
void toy_open_with(toy_event *event, weft_device *device, const char *const *settings);
/* Submits the hits in a new random order, and notes the tracks. */
weft_status toy_run(toy_event *event);

/* Whether one track has these hits and no others. */
bool toy_is_found(const toy_event *event, toy_hits hits);

#endif
