/* One file, in which each kernel needs something else of a device. */
#include <weft/kernel.h>

typedef struct sample {
    double weight;
    float value;
} sample;

typedef struct pair {
    float halves[2];
} pair;

/* With the generic address space, OpenCL C would not pass a pointer's array to an array parameter. */
WEFT_FUNCTION float add_halves(const float halves[2]) {
    return halves[0] + halves[1];
}

WEFT_FUNCTION float add_pair(const pair *both) {
    return add_halves(both->halves);
}

/* It moves doubles, and computes only with floats. */
WEFT_DEFINE_KERNEL(plain, block, arg, POINTER(sample, samples), POINTER(float, sum),
                   POINTER(uint32_t, count)) {
    const float sum = WEFT_BLOCK_SUM(block, i, 2, arg.samples[i].value / (float)4.0);
    WEFT_ONCE(block) {
        arg.samples[1].weight = arg.samples[0].weight;
        const pair both = {{WEFT_IF_DOUBLE((float)(sum * 0.5), sum * 0.5F), sum / 2}};
        *arg.sum = add_pair(&both);
    }
    WEFT_LANES(block, lane, 100) {
        if (weft_assert(block, sum > 0))
            weft_atomic_add(arg.count, 1U, WEFT_GRID, WEFT_RELAXED);
    }
}

WEFT_DEFINE_KERNEL(take_roots, block, arg, POINTER(float, values), VALUE(uint32_t, count)) {
    WEFT_FOR(block, i, arg.count) {
        arg.values[i] = weft_sqrt(arg.values[i]);
    }
}

WEFT_CONSTANT double factors[] = {1.0, 3.0};

WEFT_FUNCTION uint32_t tripled(uint32_t value) {
    return (uint32_t)(value * factors[1]);
}

/* Each of the rest turns 2 into 6. */
#define TURNS_WORD(name, ...)                                       \
    WEFT_DEFINE_KERNEL(name, block, arg, POINTER(uint32_t, word)) { \
        WEFT_ONCE(block) {                                          \
            __VA_ARGS__;                                            \
        }                                                           \
    }

TURNS_WORD(with_double, *arg.word = tripled(*arg.word))
TURNS_WORD(with_double_constant, *arg.word = (uint32_t)((float)*arg.word * 3.1))
TURNS_WORD(with_wide_atomic, weft_atomic_add((WEFT_GLOBAL uint64_t *)arg.word, 4U, WEFT_DEVICE, WEFT_RELAXED))
TURNS_WORD(with_ordered_atomic, weft_atomic_add(arg.word, 4U, WEFT_DEVICE, WEFT_ACQ_REL))
TURNS_WORD(with_system_scope, weft_atomic_add(arg.word, 4U, WEFT_SYSTEM, WEFT_RELAXED))

/* More lanes than ROCm's answer to the standard query. */
WEFT_DEFINE_KERNEL_WITH(with_many_lanes, block, arg, 512, weft_no_shared, shared, POINTER(uint32_t, word)) {
    WEFT_LANES(block, lane, 512) {
        if (lane == 511)
            *arg.word *= 3;
    }
}
