/** A detector's file, and finding its modules. */
#ifndef TRACK_DETECTOR_H
#define TRACK_DETECTOR_H

#include "settings.h"
#include "track/base/id_map.h"

typedef struct track_geometry {
    track_detector detector;
    track_id_map module_rows;
    bool has_volume[TRACK_MAX_VOLUME + 1];
} track_geometry;

/** These start from a zeroed geometry, which is to be freed even after a failure. */
bool track_geometry_read(track_geometry *geometry, const char *path);
bool track_geometry_add(track_geometry *geometry, const track_module *module);
void track_geometry_free(track_geometry *geometry);

/** Gives the modules their drift angles. Refuses settings that name a volume which is not there. */
bool track_geometry_apply(track_geometry *geometry, const track_settings *settings);
/** Writes the settings without the default volumes that are not there, so that they can be applied again. */
void track_geometry_write_settings(FILE *stream, const track_geometry *geometry,
                                   const track_settings *settings);

/** The module's index, or TRACK_NO_ROW. */
uint32_t track_geometry_find(const track_geometry *geometry, uint64_t volume, uint64_t layer,
                             uint64_t module);

/** Depends on the modules alone, not on how their file was written. */
uint64_t track_detector_checksum(const track_detector *detector);

/** The number of channels across a module, along u or v. */
uint32_t track_channel_count(double half_width, double pitch);

#endif
