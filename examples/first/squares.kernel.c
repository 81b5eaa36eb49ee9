#include <weft/kernel.h>

WEFT_DEFINE_KERNEL(squares, block, arg, POINTER(float, results), VALUE(uint64_t, count)) {
    WEFT_FOR(block, i, arg.count)
        arg.results[i] = (float)(i * i);
}
