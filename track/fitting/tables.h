/** The table of the fit. Kernels include this. */
#ifndef TRACK_FITTING_TABLES_H
#define TRACK_FITTING_TABLES_H

#include <weft/track/tracks.h>

/* A row for each of the found tracks, which hold the hits. */
#define TRACK_TRACKS(SCALAR, COLUMN, JAGGED) WEFT_TRACK_FIT_COLUMNS(COLUMN)
WEFT_TABLE(tracks, TRACK_TRACKS, WEFT_SOA);

#endif
