/*
 * Edits of a file's text for what some OpenCL compilers do otherwise than C's. Each gives a copy in which
 * lines keep their numbers, for weft_heap_free, or NULL for lack of memory.
 */
#ifndef WEFT_BACKENDS_OPENCL_QUIRKS_H
#define WEFT_BACKENDS_OPENCL_QUIRKS_H

/*
 * Each loop forbids its own vectorisation. The loop vectoriser of Intel's CPU runtime splits a sum of floats
 * into several, and no option of a build turns that off. Work-items are still vectorised, which reorders
 * nothing.
 */
char *weft_opencl_keep_loops_scalar(const char *source);

/*
 * With real work-items, PoCL 4 to 6 take inline assembly for a call of a built-in function of theirs, and
 * abort. This puts a volatile store in the place of weft_detail_meet's empty statement; that is not merged
 * either.
 */
char *weft_opencl_avoid_assembly(const char *source);

/*
 * Where OpenCL C has the generic address space, a plain pointer is generic, but a parameter that is written
 * as an array points to private memory, and so cannot be given one. This makes such parameters generic too.
 */
char *weft_opencl_make_arrays_generic(const char *source);

#endif
