#include "devices.h"

#include "../failure.h"
#include "track/io/csv/fields.h"
#include "track/io/csv/value.h"

#include <stdio.h>
#include <stdlib.h>

enum { NAME_BYTES = 64, MAX_BACKEND_DEVICES = 64 };

static bool open_device(track_device *device, const char *name) {
    weft_device_close(device->handle);
    *device = (track_device){.info.size = sizeof device->info};
    return track_check(weft_device_open(name, &device->handle)) &&
           track_check(weft_device_describe(device->handle, &device->info));
}

static bool has_index(const char *name, const char *automatic_name) {
    const char *chosen = strcmp(name, "auto") == 0 ? automatic_name : name;
    return chosen && strchr(chosen, ':');
}

const weft_device_info *track_gpu_for_rank(const char *name, const char *automatic_name,
                                           const weft_device_info *devices, size_t count, track_place place) {
    size_t gpu_count = 0;
    for (size_t i = 0; i < count; i++)
        gpu_count += devices[i].is_gpu;
    if (place.node_rank == 0 || gpu_count < 2 || has_index(name, automatic_name))
        return NULL;
    size_t turn = (size_t)place.node_rank % gpu_count;
    while (!devices->is_gpu || turn-- > 0)
        devices++;
    return devices;
}

/* Describes the devices of `member`'s back end, and counts them. */
static size_t describe_backend(const weft_device_info *member,
                               weft_device_info devices[MAX_BACKEND_DEVICES]) {
    char backend[NAME_BYTES];
    snprintf(backend, sizeof backend, "%.*s", (int)strcspn(member->name, ":"), member->name);
    uint32_t listed = 0;
    size_t count = 0;
    if (weft_backend_count_devices(backend, &listed) != WEFT_OK)
        return 0;
    for (uint32_t i = 0; i < listed && count < MAX_BACKEND_DEVICES; i++) {
        devices[count] = (weft_device_info){.size = sizeof *devices};
        count += weft_backend_describe_device(backend, i, &devices[count]) == WEFT_OK;
    }
    return count;
}

static bool open_for_rank(track_device *device, const char *name, track_place place) {
    if (!open_device(device, name))
        return false;
    if (place.node_count < 2 || !device->info.is_gpu)
        return true;
    weft_device_info devices[MAX_BACKEND_DEVICES];
    const size_t count = describe_backend(&device->info, devices);
    const weft_device_info *mine = track_gpu_for_rank(name, getenv("WEFT_DEVICE"), devices, count, place);
    return !mine || open_device(device, mine->name);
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
        weft_tracker_close(devices->list[i].tracker);
        weft_device_close(devices->list[i].handle);
    }
    devices->count = 0;
}
