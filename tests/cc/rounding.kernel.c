#include "rounding.h"

#include <weft/kernel.h>

#ifdef WEFT_FAST_MATH
#error "fast maths is a choice for one file, and was not made for this one"
#endif

WEFT_KERNEL(operate, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        WEFT_GLOBAL operation *each = &arg.operations[i];
        each->multiply_add = each->a * each->b + each->c;
        each->quotient = each->a / each->b;
        each->text_bytes = sizeof AWKWARD_TEXT;
    }
}
