/** The finding's limits, and the constants that decide its speed. */
#ifndef TRACK_FINDING_TUNING_H
#define TRACK_FINDING_TUNING_H

#include <weft/launch.h>

/* An event that passes one of these in a pass is refused, since the work grows with the cube of its density.
 * A TrackML event, with 200 collisions, tries a million combinations of hits and makes 30,000 seeds. */
enum { MAX_COMBINATIONS = 1 << 30, MAX_SEEDS = 1 << 23 };

enum {
    MEASURE_CHUNK = 1024, /* points for which a block reserves rows at once */
    GRID_LANES = WEFT_TUNE(32, 512),
    /* A block of the seeding takes SEED_CHUNK outer hits at a time. LANES_PER_WINDOW lanes share the rows of
     * each one's window, which shortens the chain of loads that a GPU's lane waits for. */
    SEED_LANES = WEFT_TUNE(32, 128),
    SEED_CHUNK = WEFT_TUNE(64, 32),
    LANES_PER_WINDOW = WEFT_TUNE(1, 4),
    POINTS_PER_SEED_BLOCK = 1024, /* of the event, for each block of a pairing */
    MAX_LISTED_PAIRS = 1024,
    FOLLOW_LANES = WEFT_TUNE(32, 64),
};

/* The widths of the rows of a grid. They are also the scale on which the density of hits is measured. */
#define PIXEL_BARREL_ROW_MM 12.0F
#define PIXEL_DISC_ROW_MM 4.0F
#define STRIP_ROW_MM 30.0F

#endif
