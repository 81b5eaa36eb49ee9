/*
 * The inside of a module. Its descriptors come from a shared object: the user's, or one compiled from the
 * text with no code in it. The module hands out copies of them, which name it as the owner of their programs.
 *
 * The first launch on a device makes a binding: the code for that device, and another copy of each descriptor
 * that has this code as its image. Bindings and their programs are added under `lock` and never removed, so a
 * launch finds them without it. That lock is taken before a device's, and is held while the compiler runs.
 */
#ifndef WEFT_MODULE_MODULE_H
#define WEFT_MODULE_MODULE_H

#include "core/program.h"
#include "module/build.h"

struct weft_module {
    weft_program_owner owner; /* first, so that it has the module's address */
    weft_kernel_cache cache;  /* of all its kernels */
    weft_source source;       /* of a loaded module, only the name */
    weft_buffer dependencies; /* of the descriptors */
    void *descriptors;        /* the shared object */
    weft_kernel *kernels;
    size_t kernel_count;
    weft_buffer schemas; /* pointers */

    pthread_mutex_t lock;
    _Atomic(struct weft_binding *) bindings;
    _Atomic uint64_t compilation_count;
};

/* binding.c */
weft_status weft_module_find_program(weft_program_owner *owner, weft_device *device,
                                     const weft_kernel *kernel, const weft_program **program);
void weft_module_free_bindings(weft_module *module);

#endif
