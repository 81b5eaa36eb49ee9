/** Made-up events, and a pipeline to run them on the device under test. */
#ifndef TRACK_FIXTURE_H
#define TRACK_FIXTURE_H

#include "harness/test.h"
#include "track/detector/settings.h"
#include "track/engine/pipeline.h"
#include "track/oracle/oracle.h"

enum { FIXTURE_MODULES = 3, FIXTURE_ROWS = 1 << 18 };

typedef struct fixture {
    track_cuts cuts;
    track_module modules[FIXTURE_MODULES];
    track_detector detector;
    track_event event; /* with room for FIXTURE_ROWS cells or hits */
    track_engine *engine;
    track_input *input;
    track_stream *stream;
    uint64_t random;
} fixture;

/** Change the cuts before the first run, if at all. */
void fixture_begin(fixture *test);
void fixture_end(fixture *test);

/** Uniform in [low, high). */
double fixture_random(fixture *test, double low, double high);

/** Cells may be added in any order, and more than once. */
void fixture_add_cell(fixture *test, uint32_t module, uint32_t ch0, uint32_t ch1);
/** Returns the hit's id. */
uint32_t fixture_add_hit(fixture *test, double x, double y, double z);
/** Adds the hits of `count` particles in a barrel and discs like TrackML's pixels, within `width` of `phi`.
 */
void fixture_add_particles(fixture *test, int count, double phi, double width);

/** The result is borrowed until the next run. */
track_result fixture_run(fixture *test);
/** Runs the event, and fails the test unless its points and seeds are the oracle's. */
track_result fixture_expect_oracle(fixture *test);

#endif
