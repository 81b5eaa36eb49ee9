#include <weft/kernel.h>

WEFT_DEFINE_KERNEL(parabola, block, arg, POINTER(int32_t, heights), VALUE(uint64_t, count),
                   VALUE(int32_t, centre)) {
    WEFT_FOR(block, i, arg.count) {
        int32_t distance = (int32_t)i - arg.centre;
        arg.heights[i] = distance * distance;
    }
}
