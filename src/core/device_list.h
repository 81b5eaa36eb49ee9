/* The devices that are open. Each is open once, however often it is asked for. */
#ifndef WEFT_CORE_DEVICE_LIST_H
#define WEFT_CORE_DEVICE_LIST_H

#include "core/registry.h"

/* Retains the device at this address, which is opened if it is not open yet. */
weft_status weft_device_acquire(weft_device_address address, weft_device **device);

#endif
