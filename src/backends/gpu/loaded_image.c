#include "backends/gpu/loaded_image.h"

#include "core/cache.h"
#include "core/heap.h"

#include <string.h>

weft_status weft_loaded_image_acquire(weft_loaded_image **list, weft_device *device, weft_program *program,
                                      weft_image_loader *load) {
    const weft_image *image = NULL;
    WEFT_TRY(weft_kernel_find_image(program->kernel, device->backend->image_target, &image));
    const size_t bytes = (size_t)(image->data_end - image->data);
    const uint64_t hash = weft_hash_bytes(0, image->data, bytes);
    weft_loaded_image *loaded = *list;
    while (loaded && (loaded->hash != hash || loaded->bytes != bytes))
        loaded = loaded->next;
    if (!loaded) {
        loaded = weft_heap_allocate(sizeof *loaded);
        if (!loaded)
            return WEFT_ERROR_MEMORY;
        *loaded = (weft_loaded_image){.next = *list, .hash = hash, .bytes = bytes};
        const weft_status status = load(device, program->kernel, image, &loaded->handle);
        if (status != WEFT_OK) {
            weft_heap_free(loaded);
            return status;
        }
        *list = loaded;
    }
    loaded->program_count++;
    program->loaded_image = loaded;
    return WEFT_OK;
}

void *weft_loaded_image_release(weft_loaded_image **list, weft_program *program) {
    weft_loaded_image *loaded = program->loaded_image;
    if (!loaded || --loaded->program_count > 0)
        return NULL;
    while (*list != loaded)
        list = &(*list)->next;
    *list = loaded->next;
    void *handle = loaded->handle;
    weft_heap_free(loaded);
    return handle;
}

char *weft_kernel_entry_name(const weft_kernel *kernel) {
    const size_t bytes = sizeof "weft_entry_" + strlen(kernel->name);
    char *name = weft_heap_allocate(bytes);
    if (name)
        (void)snprintf(name, bytes, "weft_entry_%s", kernel->name);
    return name;
}
