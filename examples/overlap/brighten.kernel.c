#include "brighten.h"

#include <weft/kernel.h>

WEFT_KERNEL(brighten, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.pixels[i] = 2 * arg.pixels[i] + 1;
    }
}
