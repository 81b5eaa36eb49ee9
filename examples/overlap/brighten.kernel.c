#include <weft/kernel.h>

WEFT_DEFINE_KERNEL(brighten, block, arg, POINTER(float, pixels), VALUE(uint64_t, count)) {
    WEFT_FOR(block, i, arg.count) {
        arg.pixels[i] = 2 * arg.pixels[i] + 1;
    }
}
