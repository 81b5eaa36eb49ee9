/** Leads from spacepoints back to the hits and particles that made them. */
#ifndef TRACK_SCORE_ORIGINS_H
#define TRACK_SCORE_ORIGINS_H

#include "track/io/record.h"

/** For each spacepoint, the hit that gave it the most charge, or the one that it is. For free(). */
weft_status track_spacepoint_hits(const track_record *record, const weft_track_result *result,
                                  uint32_t **hits);

/** The row of the spacepoint with that id, which must be there. */
uint32_t track_find_spacepoint(weft_track_spacepoints_const_view spacepoints, uint64_t id);

#endif
