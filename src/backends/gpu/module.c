#include "backends/gpu/module.h"

#include "core/heap.h"

#include <string.h>

/* The multiplier is 2^64 over the golden ratio. */
static uint64_t mix_in(uint64_t hash, uint64_t word) {
    for (int round = 0; round < 2; round++) {
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

uint64_t weft_hash_bytes(uint64_t seed, const void *data, size_t bytes) {
    uint64_t hash = mix_in(seed + 1, bytes);
    for (size_t done = 0; done < bytes; done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + done, bytes - done < sizeof word ? bytes - done : sizeof word);
        hash = mix_in(hash, word);
    }
    return hash;
}

weft_status weft_module_get(weft_module **list, weft_device *device, const weft_kernel *kernel,
                            uint32_t target, weft_module_loader *load, void **handle) {
    const weft_image *image = NULL;
    WEFT_TRY(weft_kernel_find_image(kernel, target, &image));
    const size_t bytes = (size_t)(image->data_end - image->data);
    const uint64_t hash = weft_hash_bytes(0, image->data, bytes);
    for (const weft_module *known = *list; known; known = known->next) {
        if (known->hash == hash && known->bytes == bytes) {
            *handle = known->handle;
            return WEFT_OK;
        }
    }
    weft_module *module = weft_heap_allocate(sizeof *module);
    if (!module)
        return WEFT_ERROR_MEMORY;
    const weft_status status = load(device, kernel, image, handle);
    if (status != WEFT_OK) {
        weft_heap_free(module);
        return status;
    }
    *module = (weft_module){.next = *list, .hash = hash, .bytes = bytes, .handle = *handle};
    *list = module;
    return WEFT_OK;
}

void *weft_module_take(weft_module **list) {
    weft_module *module = *list;
    if (!module)
        return NULL;
    void *handle = module->handle;
    *list = module->next;
    weft_heap_free(module);
    return handle;
}

char *weft_module_entry_name(const weft_kernel *kernel) {
    const size_t bytes = sizeof "weft_entry_" + strlen(kernel->name);
    char *name = weft_heap_allocate(bytes);
    if (name)
        (void)snprintf(name, bytes, "weft_entry_%s", kernel->name);
    return name;
}
