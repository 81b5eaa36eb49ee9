/* Reinterpreting, min and max in plain C, for targets that have no instruction with Weft's rules. */
#ifndef WEFT_DETAIL_MATH_PORTABLE_H
#define WEFT_DETAIL_MATH_PORTABLE_H

/* Equal values differ at most in the sign of a zero, which the bitwise operations settle. */
#define WEFT_DETAIL_DEFINE_PORTABLE(real, word)                                                \
    typedef union weft_math_##real##_or_word {                                                 \
        real value;                                                                            \
        word bits;                                                                             \
    } weft_math_##real##_or_word;                                                              \
    WEFT_FUNCTION word weft_##real##_bits(real x) {                                            \
        const weft_math_##real##_or_word both = {.value = x};                                  \
        return both.bits;                                                                      \
    }                                                                                          \
    WEFT_FUNCTION real weft_##real##_from_bits(word bits) {                                    \
        const weft_math_##real##_or_word both = {.bits = bits};                                \
        return both.value;                                                                     \
    }                                                                                          \
    WEFT_DETAIL_MATH(real, least, real)(real left, real right) {                               \
        const real other = right != right ? left : right;                                      \
        const word tie = left == other ? weft_##real##_bits(left) : 0;                         \
        return weft_##real##_from_bits(weft_##real##_bits(left < other ? left : other) | tie); \
    }                                                                                          \
    WEFT_DETAIL_MATH(real, greatest, real)(real left, real right) {                            \
        const real other = right != right ? left : right;                                      \
        const word tie = left == other ? weft_##real##_bits(left) : ~(word)0;                  \
        return weft_##real##_from_bits(weft_##real##_bits(left > other ? left : other) & tie); \
    }

WEFT_DETAIL_DEFINE_PORTABLE(float, uint32_t)
WEFT_DETAIL_IF_DOUBLE
WEFT_DETAIL_DEFINE_PORTABLE(double, uint64_t)
WEFT_DETAIL_END_IF

#endif
