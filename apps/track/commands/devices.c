#include "devices.h"

#include "../base/error.h"
#include "../csv/fields.h"
#include "../csv/value.h"

#include <stdio.h>
#include <stdlib.h>

enum { NAME_BYTES = 64 };

static bool open_device(track_device *device, const char *name) {
    weft_device_close(device->handle);
    *device = (track_device){.info.size = sizeof device->info};
    return track_check(weft_device_open(name, &device->handle)) &&
           track_check(weft_device_describe(device->handle, &device->info));
}

static bool has_index(const char *name) {
    const char *chosen = strcmp(name, "auto") == 0 ? getenv("WEFT_DEVICE") : name;
    return chosen && strchr(chosen, ':');
}

/* Counts the back end's GPUs, which may stand among other devices, and describes number `wanted`. */
static uint32_t find_gpu(const char *backend, uint32_t wanted, weft_device_info *found) {
    uint32_t device_count = 0, gpu_count = 0;
    if (weft_backend_count_devices(backend, &device_count) != WEFT_OK)
        return 0;
    for (uint32_t i = 0; i < device_count; i++) {
        weft_device_info info = {.size = sizeof info};
        if (weft_backend_describe_device(backend, i, &info) == WEFT_OK && info.is_gpu &&
            gpu_count++ == wanted)
            *found = info;
    }
    return gpu_count;
}

static bool open_for_rank(track_device *device, const char *name, track_place place) {
    if (!open_device(device, name))
        return false;
    if (place.node_rank == 0 || !device->info.is_gpu || has_index(name))
        return true;
    char backend[NAME_BYTES];
    weft_device_info mine = device->info;
    snprintf(backend, sizeof backend, "%.*s", (int)strcspn(mine.name, ":"), mine.name);
    uint32_t gpu_count = find_gpu(backend, 0, &mine);
    if (gpu_count < 2)
        return true;
    find_gpu(backend, (uint32_t)place.node_rank % gpu_count, &mine);
    return open_device(device, mine.name);
}

bool track_devices_open(track_devices *devices, const char *names, track_place place) {
    track_fields list = track_fields_of(track_span_of(names), ',');
    for (track_span item; track_fields_next(&list, &item);) {
        if (devices->count == TRACK_MAX_DEVICES)
            return TRACK_FAIL("--device takes at most %d devices", TRACK_MAX_DEVICES);
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "%.*s", (int)track_span_length(item), item.begin);
        track_device *device = &devices->list[devices->count++];
        if (!open_for_rank(device, name, place))
            return false;
        for (const track_device *other = devices->list; other < device; other++)
            if (other->handle == device->handle)
                return TRACK_FAIL("--device names %s twice; use --streams to run more on it",
                                  device->info.name);
        size_t length = strlen(devices->names);
        snprintf(devices->names + length, sizeof devices->names - length, "%s%s", length ? "," : "",
                 device->info.name);
    }
    return true;
}

void track_devices_close(track_devices *devices) {
    for (size_t i = 0; i < devices->count; i++) {
        if (devices->list[i].engine)
            track_engine_destroy(devices->list[i].engine);
        weft_device_close(devices->list[i].handle);
    }
    devices->count = 0;
}
