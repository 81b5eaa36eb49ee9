/* Every kind of random number, for the indices from `first` on. */
#include <weft/kernel.h>

typedef struct draws {
    weft_random_bits bits;
    float uniform, normal;
    weft_normal_pair pair;
    double wide_uniform, wide_normal;
    weft_normal_pair_double wide_pair;
} draws;

WEFT_FUNCTION draws draws_at(uint64_t key, uint64_t stream, uint64_t index) {
    const weft_random_bits bits = weft_philox(key, stream, index);
    const draws all = {bits,
                       weft_random_uniform(key, stream, index),
                       weft_random_normal(key, stream, index),
                       weft_normals_from_bits(bits.words[2], bits.words[3]),
                       weft_random_uniform_double(key, stream, index),
                       weft_random_normal_double(key, stream, index),
                       weft_normals_from_bits_double(bits)};
    return all;
}

WEFT_DEFINE_KERNEL(draw, block, arg, POINTER(draws, results), VALUE(uint64_t, key), VALUE(uint64_t, stream),
                   VALUE(uint64_t, first), VALUE(uint64_t, count)) {
    WEFT_FOR(block, i, arg.count)
        arg.results[i] = draws_at(arg.key, arg.stream, arg.first + i);
}
