#include <weft/kernel.h>

/* No two of these steps commute, so the result shows in which order they ran. */
WEFT_DEFINE_KERNEL(stir, block, arg, POINTER(uint32_t, target), POINTER(const uint32_t, source),
                   VALUE(uint64_t, count), VALUE(uint32_t, salt)) {
    WEFT_FOR(block, i, arg.count)
        arg.target[i] =
            weft_rotate_left(arg.target[i], 5) * 2654435761U + arg.source[arg.count - 1 - i] + arg.salt;
}
