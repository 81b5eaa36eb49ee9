/** The tables of `run --links`, with which an analysis joins the results to the input and to the truth. */
#ifndef TRACK_LINKS_H
#define TRACK_LINKS_H

#include "sample.h"

typedef enum track_link_kind {
    TRACK_HIT_SPACEPOINTS,
    TRACK_SPACEPOINT_TRACKS,
    TRACK_SPACEPOINT_PARTICLES,
    TRACK_SEED_PARTICLES,
    TRACK_TRACK_PARTICLES,
    TRACK_LINK_KINDS
} track_link_kind;

/** The KIND in each one's file name, NAME-KIND.csv. */
extern const char *const track_link_names[TRACK_LINK_KINDS];

/** A table is NULL if the event has nothing of its kind. Starts zeroed, and is freed even after a failure. */
typedef struct track_links {
    weft_table *table[TRACK_LINK_KINDS];
} track_links;

/** The event must have been scored, if it has truth. */
weft_status track_links_make(track_links *links, const track_sample *event);
void track_links_free(track_links *links);

#endif
