#include "results.h"

#include <math.h>
#include <string.h>

/* A plain sum of a million floats from left to right is this far out. */
static bool is_near(float sum, double exact) {
    return fabs(sum - exact) <= 1e-3 * exact;
}

bool is_row_sum_right(const rows_data *host, size_t row, size_t index_words) {
    (void)index_words;
    double exact = 0;
    for (size_t i = host->offsets[row]; i < host->offsets[row + 1]; i++)
        exact += host->source[i];
    return is_near(((const float *)host->results)[row], exact);
}

/* Each library has its own index for an empty row. */
bool is_row_arg_max_right(const rows_data *host, size_t row, size_t index_words) {
    const float *values = host->source + host->offsets[row];
    const size_t count = host->offsets[row + 1] - host->offsets[row];
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return count == 0 || ((const uint32_t *)host->results)[row * index_words] == best;
}

bool is_row_scan_right(const rows_data *host, size_t row, size_t index_words) {
    (void)index_words;
    double exact = 0;
    bool is_right = true;
    for (size_t i = host->offsets[row]; i < host->offsets[row + 1]; i++)
        is_right &= is_near(host->target[i], exact += host->source[i]);
    return is_right;
}

static uint32_t hash_of(float key) {
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return bench_word_at(bits);
}

/* The keys are compared with the source's through a sum that ignores their order. */
bool is_row_sort_right(const rows_data *host, size_t row, size_t index_words) {
    (void)index_words;
    uint64_t difference = 0;
    bool is_sorted = true;
    for (size_t i = host->offsets[row]; i < host->offsets[row + 1]; i++) {
        difference += (uint64_t)hash_of(host->target[i]) - hash_of(host->source[i]);
        is_sorted &= i == host->offsets[row] || host->target[i - 1] <= host->target[i];
    }
    return is_sorted && difference == 0;
}

/* Values are the keys' first indices. */
bool is_row_pair_sort_right(const rows_data *host, size_t row, size_t index_words) {
    const uint32_t first = host->offsets[row], end = host->offsets[row + 1], *values = host->target_values;
    for (size_t i = first; i < end; i++) {
        if (values[i] < first || values[i] >= end || host->source[values[i]] != host->target[i])
            return false;
        if (i > first && host->target[i - 1] == host->target[i] && values[i - 1] >= values[i])
            return false;
    }
    return is_row_sort_right(host, row, index_words);
}
