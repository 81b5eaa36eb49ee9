#include "formulas.h"

#include <weft/kernel.h>

/* Half of the operands have any bits, and half lie between -8 and 8. */
WEFT_FUNCTION float float_operand(uint32_t word, weft_index i) {
    return i % 2 ? weft_float_from_bits(word) : (float)(int32_t)word * 0x1p-28F;
}

WEFT_DEFINE_KERNEL(evaluate_floats, block, arg, POINTER(float, results), POINTER(const uint32_t, words)) {
    WEFT_FOR(block, i, OPERAND_COUNT) {
        const float x = float_operand(arg.words[i], i), y = float_operand(arg.words[OPERAND_COUNT + i], i);
        float result = 0;
        weft_index place = i;
        FORMULAS(STORE_FORMULA)
    }
}
