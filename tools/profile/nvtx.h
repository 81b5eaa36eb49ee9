/* Ranges for NVIDIA's Nsight tools, on the calling thread, if they were asked for. */
#ifndef WEFT_PROFILE_NVTX_H
#define WEFT_PROFILE_NVTX_H

#include "settings.h"

#ifdef PROFILE_HAVE_NVTX
enum { HAS_NVTX = true };
#else
enum { HAS_NVTX = false };
#endif

void nvtx_push(const char *name);
void nvtx_pop(void);

#endif
