/* The work on each row in OpenMP: threads take rows as they become free, and run a plain loop over each. */
#include "baselines.h"

enum { ELEMENTS_IN_TURN = 16384, DIGITS = 256, MOST_INSERTED = 48 };

typedef void rows_function(const rows_data *data, size_t first, size_t end);

static void for_all_rows(const rows_data *data, rows_function *function) {
    const size_t rows_in_turn = ELEMENTS_IN_TURN * data->rows / data->count + 1;
#pragma omp parallel for num_threads(data->threads) schedule(dynamic)
    for (size_t first = 0; first < data->rows; first += rows_in_turn)
        function(data, first, first + rows_in_turn < data->rows ? first + rows_in_turn : data->rows);
}

BENCH_VECTORISED(void, sum_rows, (const rows_data *data, size_t first, size_t end), (data, first, end)) {
    for (size_t row = first; row < end; row++) {
        const float *values = data->source + data->offsets[row];
        const size_t count = data->offsets[row + 1] - data->offsets[row];
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < count; i++)
            sum += values[i];
        ((float *)data->results)[row] = sum;
    }
}

void openmp_sum_rows(void *context) {
    for_all_rows(context, sum_rows);
}

static void arg_max_rows(const rows_data *data, size_t first, size_t end) {
    for (size_t row = first; row < end; row++) {
        const float *values = data->source + data->offsets[row];
        uint32_t best = UINT32_MAX;
        float greatest = -1;
        for (uint32_t i = 0, count = data->offsets[row + 1] - data->offsets[row]; i < count; i++) {
            best = values[i] > greatest ? i : best;
            greatest = values[i] > greatest ? values[i] : greatest;
        }
        ((uint32_t *)data->results)[row] = best;
    }
}

void openmp_arg_max_rows(void *context) {
    for_all_rows(context, arg_max_rows);
}

static void scan_rows(const rows_data *data, size_t first, size_t end) {
    for (size_t row = first; row < end; row++) {
        float sum = 0;
        for (size_t i = data->offsets[row], stop = data->offsets[row + 1]; i < stop; i++)
            data->target[i] = sum += data->source[i];
    }
}

void openmp_scan_rows(void *context) {
    for_all_rows(context, scan_rows);
}

typedef struct pairs {
    uint32_t *keys, *values; /* no values for bare keys */
} pairs;

static inline void sort_by_insertion(pairs target, pairs source, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const uint32_t key = source.keys[i];
        size_t place = i;
        for (; place > first && target.keys[place - 1] > key; place--) {
            target.keys[place] = target.keys[place - 1];
            if (source.values)
                target.values[place] = target.values[place - 1];
        }
        target.keys[place] = key;
        if (source.values)
            target.values[place] = source.values[i];
    }
}

static void sort_by_digit(pairs target, pairs source, size_t first, size_t end, int shift) {
    uint32_t next[DIGITS] = {0}, start = (uint32_t)first;
    for (size_t i = first; i < end; i++)
        next[source.keys[i] >> shift & (DIGITS - 1)]++;
    for (int digit = 0; digit < DIGITS; digit++) {
        const uint32_t count = next[digit];
        next[digit] = start;
        start += count;
    }
    for (size_t i = first; i < end; i++) {
        const uint32_t key = source.keys[i], place = next[key >> shift & (DIGITS - 1)]++;
        target.keys[place] = key;
        if (source.values)
            target.values[place] = source.values[i];
    }
}

static inline void sort_rows(const rows_data *data, size_t first, size_t end, bool has_values) {
    const pairs source = {(uint32_t *)data->source, has_values ? data->source_values : NULL},
                target = {(uint32_t *)data->target, has_values ? data->target_values : NULL},
                spare = {data->scratch, has_values ? (uint32_t *)data->scratch + data->count : NULL};
    for (size_t row = first; row < end; row++) {
        const size_t start = data->offsets[row], stop = data->offsets[row + 1];
        if (stop - start <= MOST_INSERTED) {
            sort_by_insertion(target, source, start, stop);
            continue;
        }
        sort_by_digit(spare, source, start, stop, 0);
        sort_by_digit(target, spare, start, stop, 8);
        sort_by_digit(spare, target, start, stop, 16);
        sort_by_digit(target, spare, start, stop, 24);
    }
}

static void sort_keys(const rows_data *data, size_t first, size_t end) {
    sort_rows(data, first, end, false);
}

static void sort_pairs(const rows_data *data, size_t first, size_t end) {
    sort_rows(data, first, end, true);
}

static const rows_data *with_spare(rows_data *data) {
    if (!data->scratch)
        data->scratch = bench_allocate(2 * data->count * sizeof(uint32_t));
    return data;
}

void openmp_sort_rows(void *context) {
    for_all_rows(with_spare(context), sort_keys);
}

void openmp_sort_pairs_rows(void *context) {
    for_all_rows(with_spare(context), sort_pairs);
}
