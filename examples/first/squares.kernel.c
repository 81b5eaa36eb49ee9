#include "squares.h"

#include <weft/kernel.h>

WEFT_KERNEL(squares, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.results[i] = (float)(i * i);
    }
}
