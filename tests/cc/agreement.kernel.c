#include "agreement.h"

#include <weft/kernel.h>

WEFT_FUNCTION int32_t step(const dot_arguments all) {
    return 10 * all.length + all.length_;
}

WEFT_KERNEL(dot, block, arg) {
    WEFT_ONCE(block)
        *arg.out = step(arg);
}

WEFT_KERNEL(local, block, arg) {
    WEFT_ONCE(block) {
        const unsigned long long top = 1ULL << 63;
        arg.out[0] = arg.mix.letter < 0;
        arg.out[1] = arg.mix.wide;
        arg.out[2] = arg.mix.flag + arg.small;
        arg.out[3] = top * (unsigned long long)(arg.small - 1) == 0;
    }
}
