/* A module's text and options, copied, with every path made absolute: later compilations may come after a
 * chdir. */
#ifndef WEFT_MODULE_SOURCE_H
#define WEFT_MODULE_SOURCE_H

#include "module/buffer.h"

#include <weft/module.h>

/* The name of the text in the compiler's folder, and in messages unless it was given another. */
#define WEFT_SOURCE_FILE "source.c"

typedef struct weft_source {
    weft_buffer name, text;
    weft_buffer folders;        /* a list, in the order in which headers are looked for; Weft's own is last */
    weft_buffer flags;          /* a list of those folders and the definitions, as the compiler takes them */
    weft_buffer compiler;       /* a list */
    weft_buffer headers;        /* the folder that holds weft/kernel.h */
    weft_buffer nvrtc;          /* empty for the system's */
    uint64_t compiler_identity; /* changes when the compiler's program does */
    bool fast_math;
} weft_source;

/* Fills in a zeroed source from `text` or, if that is NULL, from the file. Free it even after a failure. */
weft_status weft_source_init(weft_source *source, const char *text, const char *path,
                             const weft_module_options *options);
void weft_source_free(weft_source *source);

#endif
