#include "nvtx.h"

#ifdef PROFILE_HAVE_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop() (void)0
#endif

void nvtx_push(const char *name) {
    if (settings.wants_nvtx)
        nvtxRangePushA(name ? name : "");
}

void nvtx_pop(void) {
    if (settings.wants_nvtx)
        nvtxRangePop();
}
