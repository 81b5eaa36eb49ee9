/** Lengths are in mm, momenta in GeV, angles in rad and fields in tesla. */
#ifndef TRACK_UNITS_H
#define TRACK_UNITS_H

/** A track's pT, for each mm of its radius and each tesla. */
#define TRACK_GEV_PER_MM_AND_TESLA 2.99792458e-4

#endif
