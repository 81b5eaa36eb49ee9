/* Stands between the core and a device's back end, and makes one call fail. */
#ifndef WEFT_TESTS_FAULTS_FAILING_BACKEND_H
#define WEFT_TESTS_FAULTS_FAILING_BACKEND_H

#include <weft/device.h>

/* For one device at a time, while it has no work. The nth call from now fails. */
void failing_backend_insert(weft_device *device, uint64_t nth);
void failing_backend_remove(weft_device *device);

bool failing_backend_is_pending(void);

#endif
