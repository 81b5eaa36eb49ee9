/** The name, default, range and meaning of each field of track_cuts. */
#ifndef TRACK_CUTS_H
#define TRACK_CUTS_H

#include "track/model.h"

typedef struct track_cut {
    const char *name;
    size_t offset;
    bool is_count;
    double standard, least, most;
    const char *meaning;
} track_cut;

extern const track_cut track_cut_list[];
extern const size_t track_cut_count;

double track_cut_get(const track_cuts *cuts, const track_cut *cut);
void track_cut_set(track_cuts *cuts, const track_cut *cut, double value);

/** The bins that are about as wide as the azimuth between the outermost doublet's points can be. */
int track_phi_bins_for(const track_cuts *cuts);

#endif
