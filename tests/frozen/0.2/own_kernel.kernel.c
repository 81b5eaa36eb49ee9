#include <weft/kernel.h>

WEFT_DEFINE_KERNEL(dot, block, arg, POINTER(int32_t, out)) {
    WEFT_ONCE(block)
        *arg.out = WEFT_IF_DOUBLE((int32_t)7.5, 7);
}
