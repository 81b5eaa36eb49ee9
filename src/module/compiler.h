/* Finding the C compiler, and running it. No shell is involved. */
#ifndef WEFT_MODULE_COMPILER_H
#define WEFT_MODULE_COMPILER_H

#include "module/buffer.h"

#include <stdint.h>

/* Makes the list `command` from `given`, or else from $CC or the usual names, with the program's whole path.
 */
weft_status weft_compiler_find(const char *const *given, weft_buffer *command, uint64_t *identity);

/*
 * Runs the list `command`, and adds all that it prints to `output`. If it ends with a status other than 0,
 * this returns WEFT_ERROR_COMPILE, and the caller can put a better message in place of this one's.
 */
weft_status weft_compiler_run(const weft_buffer *command, weft_buffer *output);

#endif
