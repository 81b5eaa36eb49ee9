/* Monte Carlo, one history after another. */
#include "plain.h"

#include "histories_arithmetic.h"

static tally sum_look_ups(const nuclear_data *data, uint32_t count) {
    tally total = {{0}};
    for (uint32_t history = 0; history < count; history++)
        total = add(total, look_up(data, history));
    return total;
}

static tally sum_powers(uint32_t count) {
    double sums[SUMS] = {0};
    for (uint32_t history = 0; history < count; history++) {
        const tally powers = powers_of(history);
        EACH_SUM(k)
            sums[k] += powers.sums[k];
    }
    return (tally){{sums[0], sums[1], sums[2], sums[3], sums[4]}};
}

PROGRAM(histories) {
    const histories_problem *given = problem;
    TIMED(NULL)
        *(tally *)result =
            given->data ? sum_look_ups(given->data, given->histories) : sum_powers(given->histories);
}
