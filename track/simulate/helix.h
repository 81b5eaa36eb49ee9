/** A charged particle's path in a uniform field along z. Distances along it are transverse arc lengths. */
#ifndef TRACK_HELIX_H
#define TRACK_HELIX_H

#include "sensor.h"

typedef struct track_helix {
    double position[3];
    double phi, cot_theta;
    double curvature; /* 1/R, positive if it turns anticlockwise; never zero */
} track_helix;

track_helix track_helix_advance(track_helix helix, double distance);

/** How far ahead it next reaches this radius, or infinity. */
double track_helix_distance_to_radius(const track_helix *helix, double radius);

/** Whether it crosses the module close to where it is now, and if so how. */
bool track_helix_cross(const track_helix *helix, const track_detector *detector, uint32_t module,
                       track_crossing *crossing);

#endif
