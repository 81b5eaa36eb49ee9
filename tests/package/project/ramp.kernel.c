#include "ramp.h"
#include "ramp_start.h"

#include <weft/kernel.h>

WEFT_KERNEL(ramp, block, arg) {
    WEFT_FOR(block, i, weft_rows(arg.steps)) {
        weft_at(arg.steps, height, i) = RAMP_START + arg.slope * (uint32_t)i;
    }
}
