/** Matches hits with clusters, or clusters with hits, by the charge that they share. */
#ifndef TRACK_CLUSTERS_MATCHING_H
#define TRACK_CLUSTERS_MATCHING_H

#include <weft/track.h>

typedef struct track_matching {
    const weft_table *cells; /* weft_track_cells */
    const uint32_t *owners,
        *partners;                  /* for each cell; one with WEFT_TRACK_NO_ROW in either is passed over */
    const weft_table *partner_hits; /* if the partners are hits, their table, whose ids then settle ties */
} track_matching;

/**
 * Sets `best[owner]` to the partner that shares the most charge with it, or to WEFT_TRACK_NO_ROW. Among
 * equals the lowest wins. The order of the cells does not matter.
 */
weft_status track_match_by_charge(track_matching matching, uint32_t *best, size_t owner_count);

#endif
