/* Opening and closing devices, and what becomes of them in a fork. */
#include "core/event.h"
#include "core/heap.h"
#include "core/program.h"
#include "core/registry.h"
#include "core/tool/tool.h"

#include <string.h>

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static weft_device *open_devices;

static void lock_open_devices(void) {
    pthread_mutex_lock(&open_lock);
}

static void unlock_open_devices(void) {
    pthread_mutex_unlock(&open_lock);
}

/* The link to the open device with this number, or else the list's last link, which is NULL. */
static weft_device **find_open_device(uint16_t number) {
    weft_device **link = &open_devices;
    while (*link && (*link)->number != number)
        link = &(*link)->next_open;
    return link;
}

/* A child has neither the parent's threads nor its drivers' state. Only a device that needs none lives on. */
static void lose_devices_in_child(void) {
    for (weft_device **link = &open_devices; *link;) {
        weft_device *device = *link;
        if (device->backend->is_synchronous) {
            pthread_mutex_init(&device->lock, NULL);
            link = &device->next_open;
        } else {
            device->is_lost = true;
            *link = device->next_open;
        }
    }
    unlock_open_devices();
}

static void watch_for_forks(void) {
    pthread_atfork(lock_open_devices, unlock_open_devices, lose_devices_in_child);
}

static void close_backend(weft_device *device) {
    if (device->backend->close)
        device->backend->close(device);
}

static weft_status open_backend(weft_device *device) {
    if (device->backend->open)
        WEFT_TRY(device->backend->open(device));
    void *fault = NULL;
    weft_status status = weft_device_allocate(device, WEFT_MEMORY_PINNED, sizeof(weft_fault), &fault);
    if (status != WEFT_OK) {
        close_backend(device);
        return status;
    }
    device->fault = memset(fault, 0, sizeof(weft_fault));
    return WEFT_OK;
}

static weft_status create_device(weft_device_address address, weft_device **created) {
    weft_device *device = weft_heap_allocate_lines(sizeof *device);
    if (!device)
        return WEFT_ERROR_MEMORY;
    device->backend = address.backend;
    device->index = address.index;
    device->number = address.number;
    device->max_extent[0] = device->max_extent[1] = device->max_extent[2] = UINT64_MAX;
    device->references = 1;
    pthread_mutex_init(&device->lock, NULL);
    weft_registry_set_reach(device);
    weft_status status = weft_registry_describe(address, &device->info);
    if (status == WEFT_OK)
        status = open_backend(device);
    if (status != WEFT_OK) {
        weft_heap_free(device);
        return status;
    }
    *created = device;
    return WEFT_OK;
}

static void destroy_device(weft_device *device) {
    /* What detaches may retain and release the device once more. */
    device->references = 1;
    weft_device_collect_garbage(device);
    weft_attachments_detach(&device->attachments);
    weft_device_free_orphans(device);
    weft_device_free_programs(device);
    weft_device_free(device, WEFT_MEMORY_PINNED, device->fault, sizeof(weft_fault));
    close_backend(device);
    pthread_mutex_destroy(&device->lock);
    weft_heap_free(device);
}

weft_status weft_device_open(const char *name, weft_device **device) {
    WEFT_REQUIRE(device);
    *device = NULL;
    WEFT_REQUIRE(name);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    WEFT_TRY(weft_tools_load_from_environment());
    weft_device_address address;
    WEFT_TRY(weft_registry_find(name, &address));

    weft_status status = WEFT_OK;
    lock_open_devices();
    weft_device **link = find_open_device(address.number);
    if (*link)
        weft_device_retain(*link);
    else
        status = create_device(address, link);
    *device = *link;
    unlock_open_devices();
    return status;
}

void weft_device_retain(weft_device *device) {
    atomic_fetch_add_explicit(&device->references, 1, memory_order_relaxed);
}

static bool release_unless_last(weft_device *device) {
    uint32_t references = atomic_load_explicit(&device->references, memory_order_relaxed);
    while (references > 1)
        if (atomic_compare_exchange_weak(&device->references, &references, references - 1))
            return true;
    return false;
}

void weft_device_release(weft_device *device) {
    if (device->is_lost || release_unless_last(device))
        return;
    lock_open_devices();
    bool is_last = atomic_fetch_sub(&device->references, 1) == 1;
    if (is_last)
        *find_open_device(device->number) = device->next_open;
    unlock_open_devices();
    if (is_last)
        destroy_device(device);
}

void weft_device_close(weft_device *device) {
    if (device)
        weft_device_release(device);
}
