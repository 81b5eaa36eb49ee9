#include "rounding.h"

#include <weft/kernel.h>

#ifndef WEFT_FAST_MATH
#error "this file must be compiled with FAST_MATH"
#endif

WEFT_KERNEL(operate_fast, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.operations[i].quotient = arg.operations[i].a / arg.operations[i].b;
    }
}
