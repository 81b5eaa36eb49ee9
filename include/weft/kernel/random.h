/**
 * Random numbers for kernels and host code, from Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). There
 * is no state: a number is a pure function of a key, a stream and an index, with the same bits on every
 * device. Take the seed as the key, the particle or the row as the stream, and count its draws with the
 * index.
 *
 * All the functions draw on the same bits, so give each draw an index of its own. They are not for
 * cryptography.
 */
#ifndef WEFT_KERNEL_RANDOM_H
#define WEFT_KERNEL_RANDOM_H

#include "../detail/philox.h"
#include "math.h"

/** 128 random bits. */
typedef struct weft_random_bits {
    uint32_t words[4];
} weft_random_bits;

/** Two independent draws from the standard normal distribution. */
typedef struct weft_normal_pair {
    float first, second;
} weft_normal_pair;

/** Philox's four counter words are the low and the high half of `index`, and then those of `stream`. */
WEFT_FUNCTION weft_random_bits weft_philox(uint64_t key, uint64_t stream, uint64_t index) {
    const weft_detail_philox start = {(uint32_t)index,  (uint32_t)(index >> 32),
                                      (uint32_t)stream, (uint32_t)(stream >> 32),
                                      (uint32_t)key,    (uint32_t)(key >> 32)};
    const weft_detail_philox end = weft_detail_five_philox_rounds(weft_detail_five_philox_rounds(start));
    const weft_random_bits bits = {{end.first, end.second, end.third, end.fourth}};
    return bits;
}

/** An odd multiple of 2^-24 between 0 and 1, from the upper 23 bits. It is never 0 or 1. */
WEFT_FUNCTION float weft_uniform_from_bits(uint32_t bits) {
    return weft_float_from_bits(0x3F800000U | bits >> 9) - (1 - 0x1p-24F);
}

/** Box and Muller's transform of two random words. The tails reach to 6.66 standard deviations. */
WEFT_FUNCTION weft_normal_pair weft_normals_from_bits(uint32_t radius_bits, uint32_t angle_bits) {
    const float radius =
        weft_sqrt(-2 * weft_log(weft_fma((float)(int32_t)(radius_bits >> 1), 0x1p-31F, 0x1p-32F)));
    const float rest = (weft_uniform_from_bits(angle_bits) - 0.5F) * (WEFT_PI / 2);
    const weft_normal_pair pair = {radius * weft_math_sine_of_float(angle_bits + 1, rest),
                                   radius * weft_math_sine_of_float(angle_bits, rest)};
    return pair;
}

/** A uniform draw between 0 and 1, which is never 0 or 1. */
WEFT_FUNCTION float weft_random_uniform(uint64_t key, uint64_t stream, uint64_t index) {
    const weft_random_bits bits = weft_philox(key, stream, index);
    return weft_uniform_from_bits(bits.words[0]);
}

/** A draw from the normal distribution with mean 0 and standard deviation 1. */
WEFT_FUNCTION float weft_random_normal(uint64_t key, uint64_t stream, uint64_t index) {
    const weft_random_bits bits = weft_philox(key, stream, index);
    return weft_normals_from_bits(bits.words[0], bits.words[1]).first;
}

WEFT_DETAIL_IF_DOUBLE

/** weft_normal_pair in double. */
typedef struct weft_normal_pair_double {
    double first, second;
} weft_normal_pair_double;

/** An odd multiple of 2^-53 between 0 and 1, from the upper 52 bits of two words. */
WEFT_FUNCTION double weft_uniform_from_bits_double(uint32_t high, uint32_t low) {
    return weft_double_from_bits(0x3FF0000000000000U | (uint64_t)high << 20 | low >> 12) - (1 - 0x1p-53);
}

/** Box and Muller's transform of four random words. The tails reach to 8.57 standard deviations. */
WEFT_FUNCTION weft_normal_pair_double weft_normals_from_bits_double(weft_random_bits bits) {
    const double radius =
        weft_sqrt(-2 * weft_log(weft_uniform_from_bits_double(bits.words[0], bits.words[1])));
    const double rest =
        (weft_uniform_from_bits_double(bits.words[2], bits.words[3]) - 0.5) * 1.5707963267948966;
    const uint64_t quarters = bits.words[3];
    const weft_normal_pair_double pair = {radius * weft_math_sine_of_double(quarters + 1, rest),
                                          radius * weft_math_sine_of_double(quarters, rest)};
    return pair;
}

/** weft_random_uniform in double. */
WEFT_FUNCTION double weft_random_uniform_double(uint64_t key, uint64_t stream, uint64_t index) {
    const weft_random_bits bits = weft_philox(key, stream, index);
    return weft_uniform_from_bits_double(bits.words[0], bits.words[1]);
}

/** weft_random_normal in double. */
WEFT_FUNCTION double weft_random_normal_double(uint64_t key, uint64_t stream, uint64_t index) {
    return weft_normals_from_bits_double(weft_philox(key, stream, index)).first;
}

WEFT_DETAIL_END_IF

#endif
