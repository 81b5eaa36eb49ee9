/** Works out the layers, the material and the field from a detector's modules. */
#ifndef TRACK_DETECTOR_SURVEY_H
#define TRACK_DETECTOR_SURVEY_H

#include "../base/setting.h"
#include "../base/warning.h"

#include "apparatus.h"
#include "detector.h"

/** Whether every volume of the detector is the volume of that number in the TrackML challenge's detector. */
bool track_is_trackml_detector(const track_detector *detector);

/** The same for ACTS' generic detector, which has TrackML's layout with other pitches. */
bool track_is_acts_generic_detector(const track_detector *detector);

/** Whether its volumes have only TrackML's numbers, as those of a part or an imitation of that detector do.
 */
bool track_has_trackml_volume_ids(const track_detector *detector);

/** The settings' conditions, with each NaN replaced. Those two detectors get the values that suit their
 * events. */
track_conditions track_conditions_for(const track_detector *detector, const track_settings *settings);

/** Writes a phrase such as "uniform, 2 T", for conditions without a NaN. */
void track_describe_field(char *text, size_t capacity, const track_conditions *conditions);

/**
 * Fills the apparatus, and a sensor for each module, from conditions without a NaN. Only modules that are
 * selected make layers. Fails if there are more than TRACK_MAX_LAYERS, or if the field is too weak.
 */
weft_status track_survey(track_apparatus *apparatus, track_sensor *sensors, const track_detector *detector,
                         const track_conditions *conditions);

/** Reads "none", or a list of RADIUS:HALF_LENGTH:RADIATION_LENGTHS:ENERGY_LOSS with commas between. */
weft_status track_parse_tubes(track_tubes *tubes, const char *text);

/** Tabulates the field for |z| up to `reach`, in coordinates that count from a beam at (beam_x, beam_y). */
void track_field_tabulate(track_field *field, const track_solenoid *solenoid, double beam_x, double beam_y,
                          double reach);

/** Replaces the tabulated field by the map's, scaled to the solenoid's central field. It needs the layers. */
weft_status track_field_fit_map(track_apparatus *apparatus, const track_field_map *map,
                                const track_solenoid *solenoid);
/** Writes a phrase that says how well that went, and warns if it went badly. */
void track_describe_field_map(char *text, size_t capacity, const track_apparatus *apparatus,
                              const track_field_map *map, const track_solenoid *solenoid,
                              track_warner warner);

#endif
