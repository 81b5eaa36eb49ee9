/* The stream group's loops in OpenMP, with a static share for each thread and the CPU's widest vectors. */
#include "baselines.h"

#include <omp.h>
#include <string.h>

typedef enum operation { COPY, MUL, ADD, TRIAD } operation;

enum { SUMS = 32 };

/* Where this thread's share of `count` starts; with `step` 1, where it ends. */
static size_t share_edge(size_t count, int step) {
    return count * (size_t)(omp_get_thread_num() + step) / (size_t)omp_get_num_threads();
}

BENCH_VECTORISED(void, apply, (operation kind, const stream_data *data, size_t first, size_t end),
                 (kind, data, first, end)) {
    double *target = data->target;
    const double *left = data->left, *right = data->right;
    // NOLINTBEGIN(bugprone-branch-clone): the check does not look inside OpenMP loops
    if (kind == COPY) {
#pragma omp simd
        for (size_t i = first; i < end; i++)
            target[i] = left[i];
    } else if (kind == MUL) {
#pragma omp simd
        for (size_t i = first; i < end; i++)
            target[i] = STREAM_SCALAR * left[i];
    } else if (kind == ADD) {
#pragma omp simd
        for (size_t i = first; i < end; i++)
            target[i] = left[i] + right[i];
    } else {
#pragma omp simd
        for (size_t i = first; i < end; i++)
            target[i] = left[i] + STREAM_SCALAR * right[i];
    }
    // NOLINTEND(bugprone-branch-clone)
}

static void run_elementwise(operation kind, const stream_data *data) {
#pragma omp parallel num_threads(data->blocks)
    apply(kind, data, share_edge(data->count / SUMS, 0) * SUMS, share_edge(data->count / SUMS, 1) * SUMS);
}

void copy_in_openmp(void *context) {
    run_elementwise(COPY, context);
}

void mul_in_openmp(void *context) {
    run_elementwise(MUL, context);
}

void add_in_openmp(void *context) {
    run_elementwise(ADD, context);
}

void triad_in_openmp(void *context) {
    run_elementwise(TRIAD, context);
}

BENCH_VECTORISED(double, multiply_and_add,
                 (const double *left, const double *right, size_t first, size_t end),
                 (left, right, first, end)) {
    double sums[SUMS] = {0}, sum = 0;
    for (size_t i = first; i < end; i += SUMS) {
        for (size_t k = 0; k < SUMS; k++)
            sums[k] += left[i + k] * right[i + k];
    }
    for (size_t k = 0; k < SUMS; k++)
        sum += sums[k];
    return sum;
}

void dot_in_openmp(void *context) {
    stream_data *data = context;
    double sum = 0;
#pragma omp parallel num_threads(data->blocks) reduction(+ : sum)
    sum += multiply_and_add(data->left, data->right, share_edge(data->count / SUMS, 0) * SUMS,
                            share_edge(data->count / SUMS, 1) * SUMS);
    data->product = sum;
}

BENCH_VECTORISED(void, smooth_row, (float *restrict target, const float *restrict above, size_t side),
                 (target, above, side)) {
    const float *row = above + side + 2, *below = row + side + 2;
    for (size_t x = 0; x < side; x++)
        target[x] = STENCIL_WEIGHT * (row[x] + row[x + 1] + row[x + 2] + above[x + 1] + below[x + 1]);
}

void stencil_in_openmp(void *context) {
    const stream_data *data = context;
    const size_t side = data->side;
#pragma omp parallel for schedule(static) num_threads(data->blocks)
    for (size_t y = 0; y < side; y++)
        smooth_row((float *)data->target + y * side, (const float *)data->left + y * (side + 2), side);
}

void histogram_in_openmp(void *context) {
    const stream_data *data = context;
    const uint32_t *words = (const uint32_t *)data->left;
    const size_t count = 2 * data->count;
    uint32_t counts[HISTOGRAM_BINS] = {0};
#pragma omp parallel for schedule(static) num_threads(data->blocks) reduction(+ : counts)
    for (size_t i = 0; i < count; i++)
        counts[words[i] >> HISTOGRAM_SHIFT]++;
    memcpy(data->target, counts, sizeof counts);
}
