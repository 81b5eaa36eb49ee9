/** The devices that --device names. */
#ifndef TRACK_DEVICES_H
#define TRACK_DEVICES_H

#include "../ranks/plugin.h"
#include <weft/track.h>

enum { TRACK_MAX_DEVICES = 16, TRACK_DEVICE_NAMES_BYTES = 17 * TRACK_MAX_DEVICES };

typedef struct track_device {
    weft_device *handle;
    weft_device_info info;
    weft_tracker *tracker;
} track_device;

/** Starts zeroed, and is to be closed even after a failure. */
typedef struct track_devices {
    track_device list[TRACK_MAX_DEVICES];
    size_t count;
    char names[TRACK_DEVICE_NAMES_BYTES]; /* with commas between */
} track_devices;

/** Where a name leaves open which GPU is meant, the ranks on a machine take its GPUs in turn. */
bool track_devices_open(track_devices *devices, const char *names, track_place place);
void track_devices_close(track_devices *devices);

/**
 * The GPU among a back end's devices whose turn it is, or NULL to keep the one that `name` opens.
 * `automatic_name` is $WEFT_DEVICE, or NULL.
 */
const weft_device_info *track_gpu_for_rank(const char *name, const char *automatic_name,
                                           const weft_device_info *devices, size_t count, track_place place);

#endif
