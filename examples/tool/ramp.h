#include <weft/launch.h>

#define RAMP(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, values)      \
    VALUE(uint32_t, count)
WEFT_DECLARE_KERNEL(ramp, RAMP);
