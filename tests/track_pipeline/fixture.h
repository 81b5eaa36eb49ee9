/** Made-up events, and a pipeline to run them on the device under test. */
#ifndef TRACK_FIXTURE_H
#define TRACK_FIXTURE_H

#include "harness/test.h"

#include "track/oracle/oracle.h"
#include <weft/track.h>

enum { FIXTURE_MODULES = 3, FIXTURE_ROWS = 1 << 18 };

typedef struct fixture {
    track_cuts cuts;
    track_module modules[FIXTURE_MODULES];
    track_detector detector;
    bool from_hits;
    oracle_cells cells; /* with room for FIXTURE_ROWS, as have the hits */
    weft_track_hits_row *hits;
    size_t hit_count;
    weft_tracker *tracker;
    weft_track_stream *stream;
    weft_table *cell_table, *hit_table;
    oracle_result result;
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

/** Opens the tracker if need be, and gives the event as sorted tables, which last until the next call. */
weft_track_event fixture_event(fixture *test);
/** The result is borrowed until the next run. */
oracle_result fixture_run(fixture *test);
/** Runs the event, and fails the test unless its points and seeds are the oracle's. */
oracle_result fixture_expect_oracle(fixture *test);

#endif
