/*
 * The kernels of a file share one image, which a device loads or builds once, and keeps while any of their
 * programs lives. One lock guards the lists of all devices. It is released while an image is loaded, so only
 * those who want that same image wait for the driver.
 */
#ifndef WEFT_BACKENDS_GPU_LOADED_IMAGE_H
#define WEFT_BACKENDS_GPU_LOADED_IMAGE_H

#include "core/backend.h"

/* Known by its content, because an address can be reused after a dlclose. */
typedef struct weft_loaded_image {
    struct weft_loaded_image *next;
    uint64_t hash;
    size_t bytes;
    size_t program_count;
    bool is_loading;
    void *handle;
} weft_loaded_image;

typedef weft_status weft_image_loader(weft_device *device, const weft_kernel *kernel, const weft_image *image,
                                      void **handle);

/* Sets the program's `loaded_image`, and loads that first unless it is in `list`. */
weft_status weft_loaded_image_acquire(weft_loaded_image **list, weft_device *device, weft_program *program,
                                      weft_image_loader *load);

/* Undoes that, if it was done. Returns the handle, to be unloaded, if no other program uses it. */
void *weft_loaded_image_release(weft_loaded_image **list, weft_program *program);

/* The name of the kernel's function in its image, to be freed; NULL if out of memory. */
char *weft_kernel_entry_name(const weft_kernel *kernel);

#endif
