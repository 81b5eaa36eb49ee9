#include "namesake.h"

#include <weft/kernel.h>

WEFT_KERNEL(fill, block, arg) {
    WEFT_ONCE(block)
        *arg.out = NUMBER;
}
