/* The back ends, and the names and numbers of their devices. */
#ifndef WEFT_CORE_REGISTRY_H
#define WEFT_CORE_REGISTRY_H

#include "core/backend.h"

typedef struct weft_device_address {
    const weft_backend *backend;
    uint32_t index;
    uint16_t number;
} weft_device_address;

/* Finds the device that a name stands for, which may be "auto". */
weft_status weft_registry_find(const char *name, weft_device_address *address);

weft_status weft_registry_describe(weft_device_address address, weft_device_info *info);

/* Sets `reach` of a device that has its back end and number. */
void weft_registry_set_reach(weft_device *device);

#endif
