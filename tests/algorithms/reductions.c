#include "harness/test.h"
#include "reductions.kernel.c" /* NOLINT(bugprone-suspicious-include) */

#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

enum { SLOTS = 256, GROUP = 32 };

static float *random_values(size_t count) {
    float *values;
    assert_ok(WEFT_ALLOCATE(test_queue, WEFT_MEMORY_PINNED, &values, count + 1));
    for (size_t i = 0; i < count; i++)
        values[i] = weft_random_normal(1, count, i);
    return values;
}

static summary fold_in_halves(summary *parts, size_t width, size_t filled) {
    for (size_t gap = width / 2; gap > 0; gap /= 2)
        for (size_t i = 0; i < gap && i + gap < filled; i++)
            parts[i] = join(parts[i], parts[i + gap]);
    return parts[0];
}

/* The order that the manual gives. */
static summary reduce_as_a_block(const summary *terms, size_t count) {
    summary slots[SLOTS], groups[SLOTS / GROUP] = {no_summary()};
    size_t filled = 0;
    for (size_t i = 0; i < count; i++)
        slots[i % SLOTS] = join(i < SLOTS ? no_summary() : slots[i % SLOTS], terms[i]);
    for (size_t first = 0; first < count && first < SLOTS; first += GROUP)
        groups[filled++] = fold_in_halves(slots + first, GROUP, count - first);
    return fold_in_halves(groups, SLOTS / GROUP, filled);
}

static summary reduce_in_chunks(const float *values, size_t count, size_t chunk) {
    summary *terms = malloc((count + 1) * sizeof *terms);
    for (size_t i = 0; i < count; i++)
        terms[i] = summary_of(values[i], (uint32_t)i);
    size_t left = 0;
    for (size_t first = 0; count > chunk && first < count; first += chunk)
        terms[left++] = reduce_as_a_block(terms + first, weft_min(chunk, count - first));
    const summary all = reduce_as_a_block(terms, count > chunk ? left : count);
    free(terms);
    return all;
}

TEST(a_block_reduces_in_the_stated_order_with_any_lanes) {
    const weft_kernel *kernels[] = {&summarise_in_32_kernel, &summarise_in_96_kernel,
                                    &summarise_in_512_kernel};
    const int32_t counts[] = {0, 1, 2, 31, 33, 100, 255, 256, 257, 3001};
    summary *results;
    assert_ok(WEFT_ALLOCATE(test_queue, WEFT_MEMORY_PINNED, &results, 512));
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        float *values = random_values(counts[c]);
        const summary wanted = reduce_in_chunks(values, counts[c], SIZE_MAX);
        const summarise_in_32_arguments arguments = {
            .values = values, .results = results, .count = counts[c]};
        assert_int_equal(wanted.count, counts[c]);
        for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
            assert_ok(weft_launch(test_queue, kernels[k], weft_blocks(1), &arguments, sizeof arguments));
            assert_ok(weft_queue_wait(test_queue));
            for (size_t lane = 0; lane < kernels[k]->lanes; lane++)
                assert_memory_equal(&results[lane], &wanted, sizeof wanted);
        }
        assert_ok(weft_free(test_queue, values));
    }
    assert_ok(weft_free(test_queue, results));
}

TEST(a_grid_reduces_in_the_stated_order_and_visits_each_index_once) {
    const struct {
        size_t count, chunk;
    } cases[] = {{0, 512}, {5, 512}, {512, 512}, {513, 512}, {20001, 512}, {1100003, 768}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases - test_device_is("check"); c++) {
        const size_t count = cases[c].count;
        float *values = random_values(count);
        uint8_t *visits;
        assert_ok(WEFT_ALLOCATE(test_queue, WEFT_MEMORY_PINNED, &visits, count + 1));
        memset(visits, 0, count + 1);
        summary got;
        assert_ok(
            WEFT_LAUNCH_REDUCTION(test_queue, summarise, count, &got, .values = values, .visits = visits));
        assert_ok(weft_queue_wait(test_queue));
        const summary wanted = reduce_in_chunks(values, count, cases[c].chunk);
        assert_memory_equal(&got, &wanted, sizeof got);
        for (size_t i = 0; i <= count; i++)
            assert_int_equal(visits[i], i < count);
        assert_ok(weft_free(test_queue, visits));
        assert_ok(weft_free(test_queue, values));
    }
}

TEST(a_type_may_have_any_size_and_the_result_may_lie_on_the_device) {
    static const colour pixels[2000] = {[3] = {{9, 1, 1}}, [700] = {{2, 8, 2}}, [1999] = {{3, 3, 7}}};
    colour *on_device, got[3] = {{{1, 2, 3}}, {{0}}, {{4, 5, 6}}}, *results;
    assert_ok(WEFT_UPLOAD(test_queue, &on_device, pixels, 2000));
    assert_ok(WEFT_UPLOAD(test_queue, &results, got, 3));
    assert_ok(WEFT_LAUNCH_REDUCTION(test_queue, brightest, 2000, results + 1, .pixels = on_device));
    assert_ok(WEFT_DOWNLOAD(test_queue, got, results, 3));
    assert_memory_equal(got, ((uint8_t[]){1, 2, 3, 9, 8, 7, 4, 5, 6}), sizeof got);
    assert_ok(weft_free(test_queue, results));
    assert_ok(weft_free(test_queue, on_device));
}

TEST(a_graph_records_a_reduction) {
    uint64_t *sum;
    weft_graph *graph;
    assert_ok(WEFT_ALLOCATE(test_queue, WEFT_MEMORY_PINNED, &sum, 1));
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(WEFT_LAUNCH_REDUCTION(test_queue, sum_indices, 3000, sum, .factor = 2));
    assert_ok(weft_graph_end(graph));
    for (int round = 0; round < 2; round++) {
        *sum = 0;
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_ok(weft_queue_wait(test_queue));
        assert_int_equal(*sum, 3000 * 2999);
    }
    weft_graph_destroy(graph);
    assert_ok(weft_free(test_queue, sum));
}

/* Last, because a failure in a kernel stays with the device. */
TEST(mistakes_are_refused) {
    uint64_t sum = 7;
    const sum_indices_arguments arguments = {.factor = 1};
    assert_fails(WEFT_LAUNCH_REDUCTION(test_queue, sum_indices, UINT64_MAX, &sum), WEFT_ERROR_RANGE, "2^40");
    assert_fails(WEFT_LAUNCH_REDUCTION(test_queue, sum_indices, 1, NULL), WEFT_ERROR_ARGUMENT, "result");
    assert_fails(weft_launch_reduction(test_queue, &summarise_in_32_kernel, 1, &sum, sizeof sum, &arguments,
                                       sizeof arguments),
                 WEFT_ERROR_ARGUMENT, "not a reduction");
    assert_fails(
        weft_launch_reduction(test_queue, &sum_indices_kernel, 1, &sum, 4, &arguments, sizeof arguments),
        WEFT_ERROR_ARGUMENT, "8 bytes, not 4");
    assert_fails(weft_launch_reduction(test_queue, &sum_indices_kernel, 1, &sum, sizeof sum, &arguments, 8),
                 WEFT_ERROR_ARGUMENT, "was given 8");
    assert_ok(WEFT_LAUNCH(test_queue, sum_indices, weft_cover(100), .factor = 1));
    assert_fails(weft_queue_wait(test_queue), WEFT_ERROR_DEVICE, "WEFT_LAUNCH_REDUCTION");
    assert_int_equal(sum, 7);
}

TEST_MAIN(cmocka_unit_test(a_block_reduces_in_the_stated_order_with_any_lanes),
          cmocka_unit_test(a_grid_reduces_in_the_stated_order_and_visits_each_index_once),
          cmocka_unit_test(a_type_may_have_any_size_and_the_result_may_lie_on_the_device),
          cmocka_unit_test(a_graph_records_a_reduction), cmocka_unit_test(mistakes_are_refused))
