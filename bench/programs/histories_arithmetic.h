/* The two kinds of history. */
#include "philox.h"

#define EACH_SUM(k) UNROLL for (int k = 0; k < SUMS; k++)

BASELINE_FUNCTION tally add(tally left, tally right) {
    EACH_SUM(k)
        left.sums[k] += right.sums[k];
    return left;
}

BASELINE_FUNCTION tally look_up(const nuclear_data *data, uint32_t history) {
    const random_bits bits = philox(RANDOM_KEY, history);
    const double energy = (bits.words[0] + 0.5) * 0x1p-32;
    const int material = (int)((uint64_t)bits.words[1] * MATERIALS >> 32), bin = (int)(energy * ENERGY_BINS);
    tally found = {{0}};
    for (int at = data->offsets[material]; at < data->offsets[material + 1]; at++) {
        const ingredient part = data->ingredients[at];
        const cross_sections *const table = data->tables[part.nuclide];
        int low = data->bin_starts[bin][part.nuclide], high = data->bin_starts[bin + 1][part.nuclide] + 1;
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

BASELINE_FUNCTION tally powers_of(uint32_t history) {
    const random_bits bits = philox(RANDOM_KEY, history);
    const uint32_t sum =
        (bits.words[0] >> 10) + (bits.words[1] >> 10) + (bits.words[2] >> 10) + (bits.words[3] >> 10);
    tally powers = {{(float)(int32_t)sum * 0x1p-22F}};
    EACH_SUM(k)
        powers.sums[k] = k ? powers.sums[k - 1] * powers.sums[0] : powers.sums[0];
    return powers;
}
