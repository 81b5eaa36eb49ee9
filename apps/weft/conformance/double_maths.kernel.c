/* This kernel has a file to itself, because not every device has `double`. */
#include "formulas.h"

#include <weft/kernel.h>

/* Half of the operands have any bits, and half lie between -8 and 8. */
WEFT_FUNCTION double double_operand(uint64_t word, weft_index i) {
    return i % 2 ? weft_double_from_bits(word) : (double)(int64_t)word * 0x1p-60;
}

WEFT_DEFINE_KERNEL(evaluate_doubles, block, arg, POINTER(double, results), POINTER(const uint64_t, words)) {
    WEFT_FOR(block, i, OPERAND_COUNT) {
        const double x = double_operand(arg.words[i], i), y = double_operand(arg.words[OPERAND_COUNT + i], i);
        double result = 0;
        weft_index place = i;
        FORMULAS(STORE_FORMULA)
    }
}
