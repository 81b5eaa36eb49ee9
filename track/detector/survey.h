/** Works out the layers, the material and the field from a detector's modules. */
#ifndef TRACK_DETECTOR_SURVEY_H
#define TRACK_DETECTOR_SURVEY_H

#include "../base/setting.h"

#include "apparatus.h"
#include "detector.h"

/** A solenoid with its axis along z. With a `half_length` of 0 it is endless, and its field uniform. */
typedef struct track_solenoid {
    double field; /* at its centre, in tesla; of either sign */
    double half_length, radius;
    double x, y, z; /* its centre */
} track_solenoid;

/** What the detector's file does not say. A NaN asks for the value that suits the detector. */
typedef struct track_conditions {
    track_solenoid solenoid;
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

track_conditions track_default_conditions(void);

/** Whether every volume of the detector is the volume of that number in the TrackML challenge's detector. */
bool track_is_trackml_detector(const track_detector *detector);

/** The same for ACTS' generic detector, which has TrackML's layout with other pitches. */
bool track_is_acts_generic_detector(const track_detector *detector);

/** Replaces each NaN. Those two detectors get the values that suit their events. */
track_conditions track_conditions_for(const track_detector *detector, track_conditions conditions);

/** Writes a phrase such as "uniform, 2 T", for conditions without a NaN. */
void track_describe_field(char *text, size_t capacity, const track_conditions *conditions);

/**
 * Fills the apparatus, and a sensor for each module, from conditions without a NaN. Only the volumes that are
 * true in `volumes` get layers; NULL takes all. Fails if there are more than TRACK_MAX_LAYERS, or if the
 * field is too weak.
 */
weft_status track_survey(track_apparatus *apparatus, track_sensor *sensors, const track_detector *detector,
                         const bool *volumes, const track_conditions *conditions);

/** Reads "none", or a list of RADIUS:HALF_LENGTH:RADIATION_LENGTHS:ENERGY_LOSS with commas between. */
weft_status track_parse_tubes(track_tubes *tubes, const char *text);

/** Tabulates the field for |z| up to `reach`, in coordinates that count from a beam at (beam_x, beam_y). */
void track_field_tabulate(track_field *field, const track_solenoid *solenoid, double beam_x, double beam_y,
                          double reach);

#endif
