/* The algorithms in OpenMP: one parallel region each, a share for each thread, and vector loops. */
#include "baselines.h"

#include <omp.h>

enum { MOST_THREADS = 1024, DIGITS = 256, SUMS = 64 };

typedef struct share {
    size_t first, count;
} share;

static share own_share(size_t count) {
    const size_t threads = (size_t)omp_get_num_threads(), thread = (size_t)omp_get_thread_num();
    const size_t first = count * thread / threads;
    return (share){first, count * (thread + 1) / threads - first};
}

static int thread_count(const algorithm_data *data) {
    return data->threads < MOST_THREADS ? data->threads : MOST_THREADS;
}

/* Several vectors of sums, so that no addition waits for the one before. */
BENCH_VECTORISED(float, sum_floats, (const float *values, size_t count), (values, count)) {
    float sums[SUMS] = {0}, sum = 0;
    size_t i = 0;
    for (; i + SUMS <= count; i += SUMS) {
        for (size_t k = 0; k < SUMS; k++)
            sums[k] += values[i + k];
    }
    for (; i < count; i++)
        sum += values[i];
    for (size_t k = 0; k < SUMS; k++)
        sum += sums[k];
    return sum;
}

void openmp_sum(void *context) {
    const algorithm_data *data = context;
    float sum = 0;
#pragma omp parallel num_threads(thread_count(data)) reduction(+ : sum)
    {
        const share own = own_share(data->count);
        sum += sum_floats((const float *)data->source + own.first, own.count);
    }
    *(float *)data->result = sum;
}

BENCH_VECTORISED(uint32_t, sum_words, (const uint32_t *words, size_t count), (words, count)) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += words[i];
    return sum;
}

BENCH_VECTORISED(void, scan_words,
                 (uint32_t *restrict target, const uint32_t *restrict source, size_t count, uint32_t sum),
                 (target, source, count, sum)) {
#if !defined(__clang__) && !defined(BENCH_SANITIZED) /* clang cannot vectorise a scan, and warns */
#pragma omp simd reduction(inscan, + : sum)
    for (size_t i = 0; i < count; i++) {
        target[i] = sum;
#pragma omp scan exclusive(sum)
        sum += source[i];
    }
#else
    for (size_t i = 0; i < count; i++) {
        target[i] = sum;
        sum += source[i];
    }
#endif
}

void openmp_scan(void *context) {
    const algorithm_data *data = context;
    uint32_t sums[MOST_THREADS];
#pragma omp parallel num_threads(thread_count(data))
    {
        const share own = own_share(data->count);
        const int thread = omp_get_thread_num();
        if (thread + 1 < omp_get_num_threads())
            sums[thread] = sum_words(data->source + own.first, own.count);
#pragma omp barrier
        scan_words(data->target + own.first, data->source + own.first, own.count,
                   sum_words(sums, (size_t)thread));
    }
}

BENCH_VECTORISED(uint32_t, count_below_limit, (const uint32_t *words, size_t count), (words, count)) {
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++)
        kept += words[i] < SELECT_LIMIT;
    return kept;
}

void openmp_select(void *context) {
    const algorithm_data *data = context;
    uint32_t counts[MOST_THREADS];
#pragma omp parallel num_threads(thread_count(data))
    {
        const share own = own_share(data->count);
        const int thread = omp_get_thread_num();
        const uint32_t *source = data->source + own.first;
        counts[thread] = count_below_limit(source, own.count);
#pragma omp barrier
        uint32_t *next = data->target + sum_words(counts, (size_t)thread);
        for (const uint32_t *end = next + counts[thread]; next < end;
             source++) { /* with no branch to mispredict */
            const uint32_t word = *source;
            *next = word;
            next += word < SELECT_LIMIT;
        }
        if (thread + 1 == omp_get_num_threads())
            *(uint64_t *)data->result = (uint64_t)(next - data->target);
    }
}

typedef struct pairs {
    uint32_t *keys, *values;
} pairs;

static void find_starts(uint32_t (*counts)[DIGITS], uint32_t *next) {
    const int thread = omp_get_thread_num(), threads = omp_get_num_threads();
    uint32_t totals[DIGITS] = {0}, start = 0;
    for (int other = 0; other < threads; other++) {
        for (int digit = 0; other == thread && digit < DIGITS; digit++)
            next[digit] = totals[digit];
        for (int digit = 0; digit < DIGITS; digit++)
            totals[digit] += counts[other][digit];
    }
    for (int digit = 0; digit < DIGITS; digit++) {
        next[digit] += start;
        start += totals[digit];
    }
}

static void sort_by_digit(pairs target, pairs source, share own, int shift, uint32_t (*counts)[DIGITS]) {
    uint32_t *own_counts = counts[omp_get_thread_num()], next[DIGITS] = {0};
    for (size_t i = own.first; i < own.first + own.count; i++)
        next[source.keys[i] >> shift & (DIGITS - 1)]++;
    for (int digit = 0; digit < DIGITS; digit++)
        own_counts[digit] = next[digit];
#pragma omp barrier
    find_starts(counts, next);
    for (size_t i = own.first; i < own.first + own.count; i++) {
        const uint32_t key = source.keys[i], place = next[key >> shift & (DIGITS - 1)]++;
        target.keys[place] = key;
        if (source.values)
            target.values[place] = source.values[i];
    }
#pragma omp barrier
}

void openmp_sort(void *context) {
    algorithm_data *data = context;
    const size_t count_words = (size_t)thread_count(data) * DIGITS;
    if (!data->scratch)
        data->scratch = bench_allocate((count_words + 2 * data->count) * sizeof(uint32_t));
    uint32_t *spare_keys = (uint32_t *)data->scratch + count_words;
    const pairs source = {data->source, data->source_values}, target = {data->target, data->target_values};
    const pairs spare = {spare_keys, source.values ? spare_keys + data->count : NULL};
#pragma omp parallel num_threads(thread_count(data))
    {
        const share own = own_share(data->count);
        sort_by_digit(spare, source, own, 0, data->scratch);
        sort_by_digit(target, spare, own, 8, data->scratch);
        sort_by_digit(spare, target, own, 16, data->scratch);
        sort_by_digit(target, spare, own, 24, data->scratch);
    }
}
