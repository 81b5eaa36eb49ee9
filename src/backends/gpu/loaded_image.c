#include "backends/gpu/loaded_image.h"

#include "core/cache.h"
#include "core/heap.h"

#include <string.h>

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_loaded = PTHREAD_COND_INITIALIZER;

static weft_loaded_image *find(weft_loaded_image *loaded, uint64_t hash, size_t bytes) {
    while (loaded && (loaded->hash != hash || loaded->bytes != bytes))
        loaded = loaded->next;
    return loaded;
}

static void remove_and_free(weft_loaded_image **list, weft_loaded_image *loaded) {
    while (*list != loaded)
        list = &(*list)->next;
    *list = loaded->next;
    weft_heap_free(loaded);
}

/* Counts one more program of the image. One that is not in the list is added, for the caller to load. */
static weft_loaded_image *find_or_add(weft_loaded_image **list, uint64_t hash, size_t bytes, bool *is_new) {
    pthread_mutex_lock(&list_lock);
    weft_loaded_image *loaded = find(*list, hash, bytes);
    for (; loaded && loaded->is_loading; loaded = find(*list, hash, bytes))
        pthread_cond_wait(&has_loaded, &list_lock);
    *is_new = !loaded;
    if (*is_new && (loaded = weft_heap_allocate(sizeof *loaded)) != NULL) {
        *loaded = (weft_loaded_image){.next = *list, .hash = hash, .bytes = bytes, .is_loading = true};
        *list = loaded;
    }
    if (loaded)
        loaded->program_count++;
    pthread_mutex_unlock(&list_lock);
    return loaded;
}

static weft_status finish_loading(weft_loaded_image **list, weft_loaded_image *loaded, weft_status status) {
    pthread_mutex_lock(&list_lock);
    loaded->is_loading = false;
    if (status != WEFT_OK)
        remove_and_free(list, loaded);
    pthread_cond_broadcast(&has_loaded);
    pthread_mutex_unlock(&list_lock);
    return status;
}

weft_status weft_loaded_image_acquire(weft_loaded_image **list, weft_device *device, weft_program *program,
                                      weft_image_loader *load) {
    const weft_image *image = NULL;
    WEFT_TRY(weft_kernel_find_image(program->kernel, device->backend->image_target, &image));
    const size_t bytes = (size_t)(image->data_end - image->data);
    bool is_new = false;
    weft_loaded_image *loaded = find_or_add(list, weft_hash_bytes(0, image->data, bytes), bytes, &is_new);
    if (!loaded)
        return WEFT_ERROR_MEMORY;
    if (is_new)
        WEFT_TRY(finish_loading(list, loaded, load(device, program->kernel, image, &loaded->handle)));
    program->loaded_image = loaded;
    return WEFT_OK;
}

void *weft_loaded_image_release(weft_loaded_image **list, weft_program *program) {
    weft_loaded_image *loaded = program->loaded_image;
    if (!loaded)
        return NULL;
    void *unused = NULL;
    pthread_mutex_lock(&list_lock);
    if (--loaded->program_count == 0) {
        unused = loaded->handle;
        remove_and_free(list, loaded);
    }
    pthread_mutex_unlock(&list_lock);
    return unused;
}

char *weft_kernel_entry_name(const weft_kernel *kernel) {
    const size_t bytes = sizeof "weft_entry_" + strlen(kernel->name);
    char *name = weft_heap_allocate(bytes);
    if (name)
        (void)snprintf(name, bytes, "weft_entry_%s", kernel->name);
    return name;
}
