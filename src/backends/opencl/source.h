/* The text that an OpenCL compiler is given, and the way back from it to the user's files. */
#ifndef WEFT_BACKENDS_OPENCL_SOURCE_H
#define WEFT_BACKENDS_OPENCL_SOURCE_H

/* A copy of preprocessed text that every compiler takes, for weft_heap_free. NULL for lack of memory. */
char *weft_opencl_portable_source(const char *preprocessed);

/*
 * A copy of such a copy, in which each loop forbids its own vectorisation. The loop vectoriser of Intel's CPU
 * runtime splits a sum of floats into several, and no option of a build turns that off. Work-items are still
 * vectorised, which reorders nothing.
 */
char *weft_opencl_keep_loops_scalar(const char *source);

/* Sets the error message to the first error in the log of building `source`, with the user's file and line.
 */
void weft_opencl_report_log(const char *device_name, const char *file, const char *source, const char *log);

#endif
