/** Where the simulated detector's modules are. */
#ifndef TRACK_LAYOUT_H
#define TRACK_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

enum { TRACK_BARREL_LAYERS = 4, TRACK_DISCS = 7, TRACK_MAX_NEAR_MODULES = 6 };

extern const double track_barrel_radii[TRACK_BARREL_LAYERS];
/** Distances from the centre, the same on both sides. */
extern const double track_disc_distances[TRACK_DISCS];

/** These list the indices of the modules that a track through `point` on a layer may cross, and count them.
 */
size_t track_modules_near_barrel(int layer, const double point[3], uint32_t modules[TRACK_MAX_NEAR_MODULES]);
size_t track_modules_near_disc(int disc, const double point[3], uint32_t modules[TRACK_MAX_NEAR_MODULES]);

#endif
