/* The kernels of a file share one image, which a device loads or builds once. */
#ifndef WEFT_BACKENDS_GPU_MODULE_H
#define WEFT_BACKENDS_GPU_MODULE_H

#include "core/backend.h"

/* Known by its content, because an address can be reused after a dlclose. */
typedef struct weft_module {
    struct weft_module *next;
    uint64_t hash;
    size_t bytes;
    void *handle;
} weft_module;

typedef weft_status weft_module_loader(weft_device *device, const weft_kernel *kernel,
                                       const weft_image *image, void **handle);

/* Gives the handle of the kernel's image for `target`, and loads it first unless it is in `list`. */
weft_status weft_module_get(weft_module **list, weft_device *device, const weft_kernel *kernel,
                            uint32_t target, weft_module_loader *load, void **handle);

/* Takes a module off the list and returns its handle; NULL if there is none. */
void *weft_module_take(weft_module **list);

/* The name of the kernel's function in its image, to be freed; NULL if out of memory. */
char *weft_module_entry_name(const weft_kernel *kernel);

/* Not for secrets. Give the last result as `seed` to hash several pieces. */
uint64_t weft_hash_bytes(uint64_t seed, const void *data, size_t bytes);

#endif
