/* This kernel has a file to itself, because not every device has the system scope. */
#include <weft/kernel.h>

WEFT_DEFINE_KERNEL(count_with_host, block, arg, POINTER(uint32_t, counter), VALUE(uint64_t, count)) {
    WEFT_FOR(block, i, arg.count)
        weft_atomic_add(arg.counter, (uint32_t)i, WEFT_SYSTEM, WEFT_ACQ_REL);
}
