#include "core/registry.h"

#include "core/float_environment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t place_of(const weft_backend *backend) {
    size_t place = 0;
    while (weft_backends[place] != backend)
        place++;
    return place;
}

/* A back end's bit in a device's `reach`. */
static uint64_t bit_of(const weft_backend *backend) {
    return UINT64_C(1) << (place_of(backend) + 1);
}

static weft_status refuse_name(const char *name) {
    char names[WEFT_MESSAGE_BYTES / 2] = "";
    for (size_t i = 0, used = 0; weft_backends[i] && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s%s", i ? ", " : "",
                                 weft_backends[i]->name, weft_backends[i]->has_many_devices ? "[:N]" : "");
    return weft_fail(WEFT_ERROR_ARGUMENT, "there is no device called '%s': the names are %s and auto", name,
                     names);
}

static weft_status find_backend(const char *name, size_t length, const weft_backend **found) {
    for (const weft_backend *const *backend = weft_backends; *backend; backend++) {
        if (strlen((*backend)->name) == length && strncmp((*backend)->name, name, length) == 0) {
            *found = *backend;
            return WEFT_OK;
        }
    }
    return refuse_name(name);
}

/* A vendor's driver that was started before a fork has lost its threads, and may hang. */
static weft_status check_driver_is_ours(const weft_backend *backend) {
    static _Atomic pid_t starters[WEFT_MAX_BACKEND_COUNT];
    pid_t starter = 0, self = getpid();
    if (!backend->has_vendor_driver ||
        atomic_compare_exchange_strong(&starters[place_of(backend)], &starter, self) || starter == self)
        return WEFT_OK;
    return weft_fail(WEFT_ERROR_UNAVAILABLE, "%s was started before a fork, and cannot be used in the child",
                     backend->name);
}

static weft_status count_devices(const weft_backend *backend, uint32_t *count) {
    WEFT_TRY(check_driver_is_ours(backend));
    /* A driver may start threads that run kernels, and they inherit this one's environment. */
    weft_float_environment own;
    weft_float_enter(&own);
    const weft_status status = backend->count_devices(count);
    weft_float_leave(&own);
    WEFT_TRY(status);
    if (*count > WEFT_MAX_DEVICE_COUNT)
        *count = WEFT_MAX_DEVICE_COUNT;
    return WEFT_OK;
}

static weft_status address_of(const weft_backend *backend, uint64_t index, weft_device_address *address) {
    uint32_t count = 0;
    WEFT_TRY(count_devices(backend, &count));
    if (index >= count)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "there is no %s:%llu: this machine has %u of them",
                         backend->name, (unsigned long long)index, count);
    uint16_t number = (uint16_t)((place_of(backend) + 1) << WEFT_DEVICE_INDEX_BITS | index);
    *address = (weft_device_address){backend, (uint32_t)index, number};
    return WEFT_OK;
}

static weft_status find_by_name(const char *name, weft_device_address *address) {
    size_t length = strcspn(name, ":");
    const weft_backend *backend = NULL;
    WEFT_TRY(find_backend(name, length, &backend));
    if (!name[length])
        return address_of(backend, 0, address);
    const char *digits = name + length + 1;
    if (!*digits || digits[strspn(digits, "0123456789")])
        return weft_fail(WEFT_ERROR_ARGUMENT, "in the device name '%s', a number must follow the colon",
                         name);
    return address_of(backend, strtoull(digits, NULL, 10), address);
}

static weft_status describe_if_runnable(weft_device_address address, weft_device_info *info) {
    WEFT_TRY(weft_registry_describe(address, info));
    return address.backend->check_runnable ? address.backend->check_runnable(address.index) : WEFT_OK;
}

static bool find_gpu(const weft_backend *backend, weft_device_address *address) {
    for (uint32_t index = 0; address_of(backend, index, address) == WEFT_OK; index++) {
        weft_device_info info;
        if (describe_if_runnable(*address, &info) == WEFT_OK && info.is_gpu && info.has_same_bits)
            return true;
    }
    return false;
}

static weft_status find_best(weft_device_address *address) {
    const weft_backend *fallback = weft_backends[0];
    for (const weft_backend *const *backend = weft_backends; *backend; backend++) {
        if ((*backend)->has_vendor_driver && find_gpu(*backend, address))
            return WEFT_OK;
        if ((*backend)->is_fallback)
            fallback = *backend;
    }
    return address_of(fallback, 0, address);
}

weft_status weft_registry_find(const char *name, weft_device_address *address) {
    if (strcmp(name, "auto") != 0)
        return find_by_name(name, address);
    const char *chosen = getenv("WEFT_DEVICE");
    if (!chosen || !*chosen || strcmp(chosen, "auto") == 0)
        return find_best(address);
    weft_status status = find_by_name(chosen, address);
    return status == WEFT_OK ? WEFT_OK : weft_fail(status, "WEFT_DEVICE: %s", weft_error_message());
}

weft_status weft_registry_describe(weft_device_address address, weft_device_info *info) {
    const weft_backend *backend = address.backend;
    memset(info, 0, sizeof *info);
    info->has_same_bits = true;
    WEFT_TRY(backend->describe(address.index, info));
    info->size = sizeof *info;
    if (backend->has_many_devices)
        snprintf(info->name, sizeof info->name, "%s:%u", backend->name,
                 address.index % WEFT_MAX_DEVICE_COUNT);
    else
        snprintf(info->name, sizeof info->name, "%s", backend->name);
    return WEFT_OK;
}

void weft_registry_set_reach(weft_device *device) {
    const weft_backend *own = device->backend;
    if (!own->runs_on_host) {
        device->reach[WEFT_MEMORY_PINNED] = own->shares_host_memory ? bit_of(own) : 0;
        device->reach[WEFT_MEMORY_MANAGED] = device->reach[WEFT_MEMORY_PINNED];
        return;
    }
    for (const weft_backend *const *backend = weft_backends; *backend; backend++)
        device->reach[WEFT_MEMORY_DEVICE] |= (*backend)->runs_on_host ? bit_of(*backend) : 0;
    device->reach[WEFT_MEMORY_PINNED] = device->reach[WEFT_MEMORY_MANAGED] = UINT64_MAX;
    device->reach[WEFT_MEMORY_HOST] = UINT64_MAX;
}

const char *weft_backend_name(size_t index) {
    for (size_t place = 0; weft_backends[place]; place++)
        if (place == index)
            return weft_backends[place]->name;
    return NULL;
}

weft_status weft_backend_count_devices(const char *backend, uint32_t *count) {
    WEFT_REQUIRE(backend);
    WEFT_REQUIRE(count);
    *count = 0;
    const weft_backend *found = NULL;
    WEFT_TRY(find_backend(backend, strlen(backend), &found));
    return count_devices(found, count);
}

weft_status weft_backend_describe_device(const char *backend, uint32_t index, weft_device_info *info) {
    WEFT_REQUIRE(backend);
    WEFT_REQUIRE(info);
    const weft_backend *found = NULL;
    weft_device_address address;
    weft_device_info full;
    WEFT_TRY(find_backend(backend, strlen(backend), &found));
    WEFT_TRY(address_of(found, index, &address));
    WEFT_TRY(describe_if_runnable(address, &full));
    return weft_options_write(info, &full, sizeof full);
}
