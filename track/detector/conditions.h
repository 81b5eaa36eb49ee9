/** The settings that describe the experiment beyond its modules: the field, the beam and the material. */
#ifndef TRACK_DETECTOR_CONDITIONS_H
#define TRACK_DETECTOR_CONDITIONS_H

#include "track/base/setting.h"

/** A solenoid with its axis along z. With a `half_length` of 0 it is endless, and its field uniform. */
typedef struct track_solenoid {
    double field; /* at its centre, in tesla; of either sign */
    double half_length, radius;
    double x, y, z; /* its centre */
} track_solenoid;

/** What the detector's file does not say. A NaN asks for the value that suits the detector. */
typedef struct track_conditions {
    track_solenoid solenoid;
    char
        field_map[TRACK_SETTING_TEXT_BYTES]; /* a file's path. Of the solenoid, only the centre then counts */
    double beam_x, beam_y, beam_z, beam_length;
    double radiation_lengths;             /* of a layer, for each mm of its modules' module_t */
    double energy_loss;                   /* in GeV, likewise */
    double max_slant;                     /* as a layer's */
    char tubes[TRACK_SETTING_TEXT_BYTES]; /* for track_parse_tubes; if empty, those that suit the detector */
    /* The search knows no tubes. It takes the outermost pixel cylinder to be this many times as thick. */
    double support_material;
    double hit_error; /* in units of pitch / sqrt(12) */
    /* The depth of a pixel in a cylinder, in units of module_t. With 0, clusters' lengths are not used. */
    double pixel_depth;
} track_conditions;

/** All but the field's strength, which the cuts for seeds list. */
extern const track_setting track_condition_list[];

#endif
