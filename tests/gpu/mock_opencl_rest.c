/* Every function that the back end looks up, failing. Those of mock_opencl.c take the place of theirs. */
#include "backends/opencl/driver.h"

#define FAILS(function)                                                                              \
    __attribute__((weak, visibility("default"))) cl_int failing_##function(void) __asm__(#function); \
    cl_int failing_##function(void) {                                                                \
        return CL_DEVICE_NOT_AVAILABLE;                                                              \
    }

WEFT_OPENCL_FUNCTIONS(FAILS)
