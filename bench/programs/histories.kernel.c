/* Monte Carlo: random numbers, and a reduction of a struct. */
#include "problems.h"

#include <weft/kernel.h>

#define EACH_SUM(k) \
    WEFT_UNROLL     \
    for (int k = 0; k < SUMS; k++)

WEFT_FUNCTION tally add(tally left, tally right) {
    EACH_SUM(k)
        left.sums[k] += right.sums[k];
    return left;
}

WEFT_DEFINE_REDUCTION(look_up, history, arg, tally, add, {0}, POINTER(const nuclear_data, data)) {
    const weft_random_bits bits = weft_philox(RANDOM_KEY, 0, history);
    const double energy = (bits.words[0] + 0.5) * 0x1p-32;
    const int material = (int)weft_multiply_high(bits.words[1], MATERIALS), bin = (int)(energy * ENERGY_BINS);
    tally found = {0};
    for (int at = arg.data->offsets[material]; at < arg.data->offsets[material + 1]; at++) {
        const ingredient part = arg.data->ingredients[at];
        WEFT_GLOBAL const cross_sections *const table = arg.data->tables[part.nuclide];
        int low = arg.data->bin_starts[bin][part.nuclide],
            high = arg.data->bin_starts[bin + 1][part.nuclide] + 1;
        while (high - low > 1) {
            const int middle = (low + high) / 2;
            if (table[middle].energy > energy)
                high = middle;
            else
                low = middle;
        }
        const cross_sections below = table[low], above = table[low + 1];
        const double fraction = (energy - below.energy) / (above.energy - below.energy);
        EACH_SUM(k)
            found.sums[k] +=
                part.density * (below.values[k] + fraction * (above.values[k] - below.values[k]));
    }
    return found;
}

WEFT_DEFINE_REDUCTION(sum_powers, history, arg, tally, add, {0}, VALUE(uint64_t, key)) {
    const weft_random_bits bits = weft_philox(arg.key, 0, history);
    const uint32_t sum =
        (bits.words[0] >> 10) + (bits.words[1] >> 10) + (bits.words[2] >> 10) + (bits.words[3] >> 10);
    tally powers = {{(float)(int32_t)sum * 0x1p-22F}};
    EACH_SUM(k)
        powers.sums[k] = k ? powers.sums[k - 1] * powers.sums[0] : powers.sums[0];
    return powers;
}
