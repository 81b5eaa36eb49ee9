#include <weft/kernel.h>

enum { RESULTS = 24 };

/* Each result is 1 if the function gave what it should. `one` is 1, but the compiler does not know. */
WEFT_DEFINE_KERNEL(check_maths, block, arg, POINTER(int32_t, results), VALUE(float, one)) {
    WEFT_ONCE(block) {
        const float one = arg.one, zero = one - 1;
        const weft_random_bits bits = weft_philox(0, 0, 0);
        const weft_normal_pair normals = weft_normals_from_bits(bits.words[0], bits.words[1]);
        const bool holds[RESULTS] = {
            weft_tan(zero) == 0,
            weft_sinh(zero) == 0,
            weft_cosh(zero) == 1,
            weft_tanh(100 * one) == 1,
            weft_asinh(zero) == 0,
            weft_hypot(3 * one, 4 * one) == 5,
            weft_cbrt(27 * one) == 3,
            weft_rsqrt(4 * one) == 0.5F,
            weft_erf(-10 * one) == -1,
            weft_expm1(zero) == 0,
            weft_log1p(zero) == 0,
            weft_log2(8.0 * one) == 3,
            weft_log10(1000 * one) == 3,
            weft_to_int32(1e10F * one) == INT32_MAX,
            weft_to_uint32(-3 * one) == 0,
            weft_to_int64(-2.5 * one) == -2,
            weft_to_uint64(1e30F * one) == UINT64_MAX,
            bits.words[0] == 0x6627e8d5,
            weft_random_uniform(0, 0, 0) == weft_uniform_from_bits(0x6627e8d5),
            weft_random_uniform_double(0, 0, 0) == weft_uniform_from_bits_double(0x6627e8d5, 0xe169c58d),
            weft_random_normal(0, 0, 0) == normals.first,
            weft_random_normal_double(0, 0, 0) == weft_normals_from_bits_double(bits).first,
            weft_uniform_from_bits(0) == 0x1p-24F,
            weft_uniform_from_bits_double(0, 0) == 0x1p-53,
        };
        for (int i = 0; i < RESULTS; i++)
            arg.results[i] = holds[i];
    }
}
