/* The check device's memory: poisoned when new, and its device memory closed to the host between commands. */
#ifndef WEFT_BACKENDS_CHECK_MEMORY_H
#define WEFT_BACKENDS_CHECK_MEMORY_H

#include <pthread.h>
#include <weft/device.h>

/* Thread-safe. */
typedef struct weft_check_memory {
    pthread_mutex_t lock;
    struct weft_check_mapping *mappings;
    uint64_t free_bytes;
    bool is_open;
} weft_check_memory;

/* Poison touches every page, so the device offers only a part of the machine's memory. */
uint64_t weft_check_memory_capacity(void);

void weft_check_memory_init(weft_check_memory *memory);
void weft_check_memory_release(weft_check_memory *memory);

weft_status weft_check_memory_allocate(weft_check_memory *memory, weft_memory_kind kind, size_t bytes,
                                       void **pointer);
void weft_check_memory_free(weft_check_memory *memory, void *pointer);

/* The address just past an allocation counts as in it. */
weft_memory_kind weft_check_memory_locate(weft_check_memory *memory, const void *pointer);

/* While it is closed, touching device memory is a segmentation fault, as it is with a GPU's. */
void weft_check_memory_set_open(weft_check_memory *memory, bool is_open);

#endif
