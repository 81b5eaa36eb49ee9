/** A zone is a band of radius and a slice of z. Both grow with their coordinate, rounding included. */
#ifndef TRACK_SEEDS_ZONES_H
#define TRACK_SEEDS_ZONES_H

#include "kernels.h"
#include "track/base/arithmetic.h"

WEFT_FUNCTION int32_t band_of(track_selection selection, float radius) {
    return slot_of(radius * selection.bands_per_mm, RADIAL_BANDS);
}

/* Three quarters of the slices cover the barrel's 512 mm each way, and the rest the discs out to 1,536 mm. */
WEFT_FUNCTION int32_t slice_of(float z) {
    const float in_barrel = larger(-512.0F, smaller(z, 512.0F));
    return slot_of((z * (1.0F / 8192) + in_barrel * (5.0F / 8192) + 0.5F) * Z_SLICES, Z_SLICES);
}

#endif
