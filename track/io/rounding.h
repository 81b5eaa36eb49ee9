/** Notices ids that a spreadsheet has cut to its 15 digits and filled up with zeros. */
#ifndef TRACK_ROUNDING_H
#define TRACK_ROUNDING_H

#include "track/base/error.h"
#include "track/io/csv/reader.h"

/** What the ids of one file have shown so far. Starts zeroed. */
typedef struct track_rounding {
    bool has_long_exact_id;
    size_t zero_count; /* of places past the 15th */
    char complaint[TRACK_MESSAGE_BYTES];
} track_rounding;

void track_rounding_note(track_rounding *rounding, const track_csv *csv, size_t column, uint64_t id);
/** Fails if there are too many zeros, in every long id, to be chance. */
weft_status track_rounding_check(const track_rounding *rounding);

/** What to add to a complaint about an id, if it is long enough to have been rounded. */
const char *track_rounding_hint(uint64_t id);

#endif
