/* Compiled programs on disk. A cache that is missing, damaged or cannot be written only costs time. */
#ifndef WEFT_BACKENDS_OPENCL_CACHE_H
#define WEFT_BACKENDS_OPENCL_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct weft_cache_key {
    uint64_t halves[2];
} weft_cache_key;

/* `identity` stands for the device and its driver. */
weft_cache_key weft_cache_make_key(uint64_t identity, const char *options, const void *source, size_t bytes);

/* False if the user has turned the cache off, or has no folder for it. */
bool weft_cache_is_on(void);

/* The entry, to be freed with weft_heap_free; NULL if there is no sound one. */
unsigned char *weft_cache_read(weft_cache_key key, size_t *bytes);

/* The entry appears whole or not at all. */
void weft_cache_write(weft_cache_key key, const unsigned char *data, size_t bytes);

#endif
