/* Loading a vendor's library at run time, so that programs start where it is missing. */
#ifndef WEFT_BACKENDS_GPU_LIBRARY_H
#define WEFT_BACKENDS_GPU_LIBRARY_H

#include "core/error.h"

typedef struct weft_library_symbol {
    const char *name;
    void *slot; /* a function pointer to fill in */
} weft_library_symbol;

/* Fills in every slot, or fails with WEFT_ERROR_UNAVAILABLE. The library stays loaded for good. */
weft_status weft_library_load(const char *file, const weft_library_symbol *symbols, size_t count);

#endif
