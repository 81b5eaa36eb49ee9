/** Everything that decides what is written for an event. */
#ifndef TRACK_SETTINGS_H
#define TRACK_SETTINGS_H

#include "track/model.h"

#include <stdio.h>

enum { TRACK_MAX_VOLUME = 255, TRACK_MAX_LAYER = 65535 };

typedef enum track_source { TRACK_FROM_AUTO, TRACK_FROM_CELLS, TRACK_FROM_HITS } track_source;

typedef struct track_settings {
    track_cuts cuts;
    track_source from;
    bool all_volumes, volumes[TRACK_MAX_VOLUME + 1];
    double drift_angles[TRACK_MAX_VOLUME + 1];
    bool names_volumes;  /* the detector may lack default volumes, but not named ones */
    bool names_phi_bins; /* otherwise it follows the other cuts */
} track_settings;

track_cuts track_default_cuts(void);
track_settings track_default_settings(void);

static inline bool track_is_pixel_volume(uint32_t volume) {
    return volume >= 7 && volume <= 9;
}

static inline bool track_selects_volume(const track_settings *settings, uint32_t volume) {
    return settings->all_volumes || settings->volumes[volume];
}

/** In a name, '-' and '_' are the same. */
bool track_is_setting(const char *name);
/** Refuses an unknown name, or a value outside the setting's own range. */
bool track_settings_set(track_settings *settings, const char *name, const char *value);
/** Refuses settings that contradict each other. */
bool track_settings_check(const track_settings *settings);

/** Changes the settings that the file names. */
bool track_settings_read(track_settings *settings, const char *path);
/** Writes a file that reads back exactly. */
void track_settings_write(FILE *stream, const track_settings *settings);
/** Lists the cuts as flags, with their defaults. */
void track_settings_write_help(FILE *stream);

#endif
