#include "core/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each back end has a fixed range of device numbers, so a view's number says what can reach it. */
typedef struct family {
    const char *name;
    const weft_backend *backend;
    uint16_t first_number, max_count;
} family;

enum { SERIAL, THREADS, CHECK, CUDA, OPENCL, FAMILY_COUNT };

static const family families[FAMILY_COUNT] = {
    [SERIAL] = {"serial", &weft_serial_backend, 1, 1},   [THREADS] = {"threads", &weft_threads_backend, 2, 1},
    [CHECK] = {"check", &weft_check_backend, 3, 1},      [CUDA] = {"cuda", &weft_cuda_backend, 8, 32},
    [OPENCL] = {"opencl", &weft_opencl_backend, 40, 24},
};

static uint64_t numbers_of(const family *family) {
    return ((UINT64_C(1) << family->max_count) - 1) << family->first_number;
}

static const family *family_of(uint16_t number) {
    const family *family = families;
    while (!(numbers_of(family) >> number & 1))
        family++;
    return family;
}

static weft_status find_family(const char *name, size_t length, const family **found) {
    for (const family *family = families; family < families + FAMILY_COUNT; family++) {
        if (strlen(family->name) == length && strncmp(family->name, name, length) == 0) {
            *found = family;
            return WEFT_OK;
        }
    }
    return weft_fail(WEFT_ERROR_ARGUMENT,
                     "there is no device called '%s': the names are serial, threads, check, cuda[:N], "
                     "opencl[:N] and auto",
                     name);
}

/* A vendor's driver that was started before a fork has lost its threads, and may hang. */
static weft_status check_driver_is_ours(const family *family) {
    static _Atomic pid_t starters[FAMILY_COUNT];
    pid_t starter = 0, self = getpid();
    if (family < &families[CUDA] ||
        atomic_compare_exchange_strong(&starters[family - families], &starter, self) || starter == self)
        return WEFT_OK;
    return weft_fail(WEFT_ERROR_UNAVAILABLE, "%s was started before a fork, and cannot be used in the child",
                     family->name);
}

static weft_status count_devices(const family *family, uint32_t *count) {
    WEFT_TRY(check_driver_is_ours(family));
    WEFT_TRY(family->backend->count_devices(count));
    if (*count > family->max_count)
        *count = family->max_count;
    return WEFT_OK;
}

static weft_status address_of(const family *family, uint64_t index, weft_device_address *address) {
    uint32_t count = 0;
    WEFT_TRY(count_devices(family, &count));
    if (index >= count)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "there is no %s:%llu: this machine has %u of them",
                         family->name, (unsigned long long)index, count);
    *address =
        (weft_device_address){family->backend, (uint32_t)index, (uint16_t)(family->first_number + index)};
    return WEFT_OK;
}

static weft_status find_by_name(const char *name, weft_device_address *address) {
    size_t length = strcspn(name, ":");
    const family *family = NULL;
    WEFT_TRY(find_family(name, length, &family));
    if (!name[length])
        return address_of(family, 0, address);
    const char *digits = name + length + 1;
    if (!*digits || digits[strspn(digits, "0123456789")])
        return weft_fail(WEFT_ERROR_ARGUMENT, "in the device name '%s', a number must follow the colon",
                         name);
    return address_of(family, strtoull(digits, NULL, 10), address);
}

static bool find_gpu(const family *family, weft_device_address *address) {
    for (uint32_t index = 0; address_of(family, index, address) == WEFT_OK; index++) {
        weft_device_info info;
        if (weft_registry_describe(*address, &info) == WEFT_OK && info.is_gpu)
            return true;
    }
    return false;
}

weft_status weft_registry_find(const char *name, weft_device_address *address) {
    if (strcmp(name, "auto") != 0)
        return find_by_name(name, address);
    const char *chosen = getenv("WEFT_DEVICE");
    if (chosen && *chosen && strcmp(chosen, "auto") != 0) {
        weft_status status = find_by_name(chosen, address);
        return status == WEFT_OK ? WEFT_OK : weft_fail(status, "WEFT_DEVICE: %s", weft_error_message());
    }
    if (find_gpu(&families[CUDA], address) || find_gpu(&families[OPENCL], address))
        return WEFT_OK;
    return address_of(&families[THREADS], 0, address);
}

weft_status weft_registry_describe(weft_device_address address, weft_device_info *info) {
    memset(info, 0, sizeof *info);
    WEFT_TRY(address.backend->describe(address.index, info));
    const family *family = family_of(address.number);
    info->size = sizeof *info;
    if (family->max_count == 1)
        snprintf(info->name, sizeof info->name, "%s", family->name);
    else
        snprintf(info->name, sizeof info->name, "%s:%u", family->name, address.index % family->max_count);
    return WEFT_OK;
}

void weft_registry_set_reach(weft_device *device) {
    const family *family = family_of(device->number);
    uint64_t own = UINT64_C(1) << device->number, all = UINT64_MAX;
    uint64_t hosts = numbers_of(&families[SERIAL]) | numbers_of(&families[THREADS]);
    /* CUDA pins memory for all its devices; an OpenCL allocation belongs to one context. */
    uint64_t shared = family == &families[CUDA] ? numbers_of(family) : own;
    bool on_host = device->backend->runs_on_host;
    device->reach[WEFT_MEMORY_DEVICE] = on_host ? hosts | own : own;
    device->reach[WEFT_MEMORY_PINNED] = on_host ? all : shared;
    device->reach[WEFT_MEMORY_MANAGED] = on_host ? all : shared;
    device->reach[WEFT_MEMORY_HOST] = on_host ? all : 0;
}

const char *weft_backend_name(size_t index) {
    return index < FAMILY_COUNT ? families[index].name : NULL;
}

weft_status weft_backend_count_devices(const char *backend, uint32_t *count) {
    WEFT_REQUIRE(backend);
    WEFT_REQUIRE(count);
    *count = 0;
    const family *family = NULL;
    WEFT_TRY(find_family(backend, strlen(backend), &family));
    return count_devices(family, count);
}

weft_status weft_backend_describe_device(const char *backend, uint32_t index, weft_device_info *info) {
    WEFT_REQUIRE(backend);
    WEFT_REQUIRE(info);
    const family *family = NULL;
    weft_device_address address;
    weft_device_info full;
    WEFT_TRY(find_family(backend, strlen(backend), &family));
    WEFT_TRY(address_of(family, index, &address));
    WEFT_TRY(weft_registry_describe(address, &full));
    return weft_options_write(info, &full, sizeof full);
}
