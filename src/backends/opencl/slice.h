/*
 * Cuts a file's text down to one kernel. A device that lacks double, or some atomics, cannot compile a whole
 * file if any function in it uses them, although it could run the file's other kernels.
 */
#ifndef WEFT_BACKENDS_OPENCL_SLICE_H
#define WEFT_BACKENDS_OPENCL_SLICE_H

#include <stdbool.h>

/* Without double, that type becomes this struct, which can be stored and copied but not computed with. */
#define WEFT_OPENCL_DOUBLE_STAND_IN "weft_needs_double"

/*
 * A copy of `source` without the functions and constants that the kernel does not name, directly or through
 * others. With no name, all kernels are kept. Lines keep their numbers. Free it with weft_heap_free; NULL for
 * lack of memory.
 */
char *weft_opencl_slice(const char *source, const char *kernel_name, bool has_double);

#endif
