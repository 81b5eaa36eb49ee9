#include <weft/kernel.h>

WEFT_DEFINE_KERNEL(ramp, block, arg, POINTER(uint32_t, values), VALUE(uint32_t, count)) {
    WEFT_FOR(block, i, arg.count) {
        arg.values[i] = (uint32_t)i;
    }
}
