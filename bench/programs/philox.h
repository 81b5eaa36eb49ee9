/* Philox4x32-10 for the baselines. A CUDA program has it from cuRAND, so the twin's length leaves it out. */
#ifndef WEFT_BENCH_PROGRAMS_PHILOX_H
#define WEFT_BENCH_PROGRAMS_PHILOX_H

typedef struct random_bits {
    uint32_t words[4];
} random_bits;

BASELINE_FUNCTION random_bits philox(uint32_t key, uint32_t counter) {
    random_bits bits = {{counter, 0, 0, 0}};
    UNROLL
    for (uint32_t round = 0; round < 10; round++) {
        const uint64_t first = (uint64_t)bits.words[0] * 0xD2511F53U,
                       third = (uint64_t)bits.words[2] * 0xCD9E8D57U;
        bits.words[0] = (uint32_t)(third >> 32) ^ bits.words[1] ^ (key + round * 0x9E3779B9U);
        bits.words[2] = (uint32_t)(first >> 32) ^ bits.words[3] ^ (round * 0xBB67AE85U);
        bits.words[1] = (uint32_t)third;
        bits.words[3] = (uint32_t)first;
    }
    return bits;
}

#endif
