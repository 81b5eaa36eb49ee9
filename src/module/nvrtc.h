/* CUDA code from preprocessed text, through NVIDIA's run-time compiler, which is loaded when first needed. */
#ifndef WEFT_MODULE_NVRTC_H
#define WEFT_MODULE_NVRTC_H

#include "module/buffer.h"

#include <stdint.h>

typedef struct weft_nvrtc weft_nvrtc;

/*
 * Loads the library `path` or, if that is empty, the newest of the system's whose code the driver can run.
 * `driver_version` is as CUDA gives it, or 0 for any.
 */
weft_status weft_nvrtc_open(const char *path, uint32_t driver_version, weft_nvrtc **nvrtc);
void weft_nvrtc_close(weft_nvrtc *nvrtc);

/* Adds to a list the definitions that NVRTC's own preprocessor would have. */
void weft_nvrtc_add_definitions(const weft_nvrtc *nvrtc, uint32_t architecture, weft_buffer *flags);

/* Makes what the driver can load, and edits `text` on the way. After WEFT_ERROR_COMPILE, `log` has NVRTC's
 * messages. */
weft_status weft_nvrtc_compile(const weft_nvrtc *nvrtc, uint32_t architecture, bool fast_math,
                               weft_buffer *text, weft_buffer *image, weft_buffer *log);

#endif
