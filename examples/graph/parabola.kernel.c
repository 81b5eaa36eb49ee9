#include "parabola.h"

#include <weft/kernel.h>

WEFT_KERNEL(parabola, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        int32_t distance = (int32_t)i - arg.centre;
        arg.heights[i] = distance * distance;
    }
}
