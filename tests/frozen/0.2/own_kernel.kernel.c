#include <weft/kernel.h>

WEFT_DEFINE_KERNEL(dot, block, arg, POINTER(int32_t, out)) {
    WEFT_ONCE(block)
        *arg.out = 7;
}
