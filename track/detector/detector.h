/** A detector's modules, and finding them. */
#ifndef TRACK_DETECTOR_H
#define TRACK_DETECTOR_H

#include "track/base/id_map.h"
#include "track/base/units.h"
#include "track/settings/settings.h"

#include <weft/track.h>

enum {
    TRACK_MAX_MODULES = 1 << 20,
    TRACK_MAX_CHANNEL = 65533, /* leaves a gap between the rows of a module's channels */
};

typedef struct track_module {
    uint32_t volume_id, layer_id, module_id;
    double centre[3], u_axis[3], v_axis[3];
    double half_thickness, half_u, half_v, pitch_u, pitch_v; /* module_t, module_maxhu, module_hv, ... */
    /* These two are from the settings. */
    double drift_angle;
    bool is_selected;
} track_module;

/** Starts zeroed, and is to be freed even after a failure. */
typedef struct weft_track_detector {
    track_module
        *modules; /* in order of (volume, layer, module); cells, hits and points name one by its index */
    size_t module_count;
    track_id_map module_rows;
    bool has_volume[TRACK_MAX_VOLUME + 1];
    bool lacks_pitches;  /* its pitches only stand for the errors of hits, so it cannot take cells */
    bool lacks_drift;    /* TrackML's drift angles are not its default */
    bool is_placeholder; /* one module with no shape, on which bare positions lie */
} track_detector;

/** Adds a module that the detector does not have yet. Unless they come in order, sort them afterwards. */
weft_status track_detector_add(track_detector *detector, const track_module *module);
weft_status track_detector_sort(track_detector *detector);
weft_status track_detector_copy(track_detector *target, const track_detector *source);
weft_status track_detector_for_positions(track_detector *detector);
void track_detector_free(track_detector *detector);

/**
 * Adds the module of a row, unless it makes no sense. `column` is then the place of the value at fault among
 * the columns of weft_track_modules.
 */
weft_status track_detector_add_row(track_detector *detector, const weft_track_modules_row *row,
                                   size_t *column);

/** Selects modules and gives them their drift angles. Refuses settings that name what is not there. */
weft_status track_detector_apply(track_detector *detector, const track_settings *settings);
/** Writes the settings as they are on this detector, so that they can be applied to it again. */
void track_detector_write_settings(FILE *stream, const track_detector *detector,
                                   const track_settings *settings);

/** The module's index, or TRACK_NO_ROW. */
uint32_t track_detector_find(const track_detector *detector, uint64_t volume, uint64_t layer,
                             uint64_t module);

/** Depends on the modules alone, not on how their file was written. */
uint64_t track_detector_checksum(const track_detector *detector);

/** The number of channels across a module, along u or v. */
uint32_t track_channel_count(double half_width, double pitch);

#endif
