/* The public functions that open and close devices. */
#include "core/device_list.h"
#include "core/tool/tool.h"

weft_status weft_device_open(const char *name, weft_device **device) {
    WEFT_REQUIRE(device);
    *device = NULL;
    WEFT_REQUIRE(name);
    WEFT_TRY(weft_tools_load_from_environment());
    weft_device_address address;
    WEFT_TRY(weft_registry_find(name, &address));
    return weft_device_acquire(address, device);
}

void weft_device_close(weft_device *device) {
    if (device)
        weft_device_release(device);
}
