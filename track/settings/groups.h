/** The settings that stages list, and the few general ones that are lists themselves. */
#ifndef TRACK_SETTINGS_GROUPS_H
#define TRACK_SETTINGS_GROUPS_H

#include "settings.h"

/** What a group's settings change, and so whether they are saved with a result. */
typedef enum track_setting_use { TRACK_FOR_SEEDS, TRACK_FOR_TRACKS, TRACK_FOR_SCORING } track_setting_use;

typedef struct track_setting_group {
    const char *heading;
    const track_setting *rows;
    size_t offset; /* of the stage's struct in track_settings */
    track_setting_use use;
} track_setting_group;

/** Ends with a row of zeros. */
extern const track_setting_group track_setting_groups[];

/** Whether a value among the settings counts for seeds and for tracks, although only one group lists it. */
static inline bool track_serves_both_goals(const track_settings *settings, const void *value) {
    const track_conditions *conditions = &settings->conditions;
    return value == &settings->cuts.field || value == &conditions->beam_x || value == &conditions->beam_y ||
           value == &conditions->beam_z;
}

typedef struct track_general_setting {
    const char *name, *meaning;
    weft_status (*set)(track_settings *settings, const char *value);
} track_general_setting;

/** Ends with a row of zeros. */
extern const track_general_setting track_general_settings[];

/** Writes the lines of the general settings. */
void track_write_general_settings(FILE *stream, const track_settings *settings);
/** With as many digits as it takes to read back the same. */
void track_write_exactly(FILE *stream, double value);

#endif
