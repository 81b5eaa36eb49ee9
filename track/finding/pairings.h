/** Which layers a pass's depths mean, in each direction. */
#ifndef TRACK_FINDING_PAIRINGS_H
#define TRACK_FINDING_PAIRINGS_H

#include "plan.h"
#include "settings.h"
#include "track/detector/apparatus.h"

/** The most layers that a straight track from the middle of the luminous region crosses, within |eta| < 1. */
int track_central_depth(const track_apparatus *apparatus);

/** Appends a pass's pairings to a `pairings` table in host memory. It has none if no track crosses enough
 * layers. */
weft_status track_add_pairings(weft_table *table, const track_apparatus *apparatus, const track_pass *pass,
                               int32_t number);

#endif
