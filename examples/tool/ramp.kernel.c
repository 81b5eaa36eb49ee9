#include "ramp.h"

#include <weft/kernel.h>

WEFT_KERNEL(ramp, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.values[i] = (uint32_t)i;
    }
}
