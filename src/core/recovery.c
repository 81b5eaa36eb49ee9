/* Going on after a kernel's mistake. */
#include "core/backend.h"

weft_status weft_device_clear_fault(weft_device *device) {
    WEFT_REQUIRE(device);
    WEFT_TRY(weft_device_check_usable(device));
    const char *message = atomic_load(&device->fault_message);
    if (message && device->backend->has_vendor_driver)
        return weft_fail(WEFT_ERROR_DEVICE, "%s", message);
    atomic_store(&device->fault_message, NULL);
    __atomic_store_n(&device->fault->text_length, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&device->fault->claimed, 0, __ATOMIC_RELEASE);
    return WEFT_OK;
}
