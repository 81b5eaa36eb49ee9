#include "numbers.h"

#include <math.h>
#include <weft/memory.h>

static uint64_t reduced(weft_reduction reduction, weft_span source) {
    uint64_t result = 0;
    assert_ok(weft_reduce(test_queue, reduction, source, &result));
    assert_ok(weft_queue_wait(test_queue));
    return result;
}

static uint64_t fold_in_halves(weft_type type, uint64_t sums[32]) {
    for (int width = 16; width > 0; width /= 2) {
        for (int i = 0; i < width; i++)
            sums[i] = add_bits(type, sums[i], sums[i + width]);
    }
    return sums[0];
}

static uint64_t sum_of_chunk(const numbers *array, size_t first, size_t end) {
    const weft_type type = array->span.type;
    uint64_t slots[32][32] = {{0}}, pieces[32];
    for (size_t i = 0; i < 16384 && first + i < end; i++)
        slots[i / 512][i % 32] = add_bits(type, slots[i / 512][i % 32], bits_at(array, first + i));
    for (int piece = 0; piece < 32; piece++)
        pieces[piece] = fold_in_halves(type, slots[piece]);
    return fold_in_halves(type, pieces);
}

/* In the order that docs/algorithms.md gives. */
static uint64_t documented_sum(const numbers *array, size_t count) {
    numbers chunks = numbers_create(array->span.type, count / 16384 + 1);
    for (size_t chunk = 0; chunk < chunks.span.count; chunk++)
        set_bits_at(&chunks, chunk, sum_of_chunk(array, chunk * 16384, count));
    const uint64_t sum = sum_of_chunk(&chunks, 0, chunks.span.count);
    numbers_release(&chunks);
    return sum;
}

static void check_sum(weft_type type, size_t count, size_t offset) {
    numbers source = numbers_to_add(type, count, offset);
    assert_int_equal(reduced(WEFT_REDUCE_SUM, source.span), documented_sum(&source, count));
    numbers_release(&source);
}

TEST(sums_have_the_bits_of_the_documented_order) {
    FOR_EACH_TYPE(type) {
        for (size_t i = 0; i < COUNT_OF(test_lengths); i++)
            check_sum(type, test_lengths[i], 0);
        check_sum(type, 40003, 1);
    }
    check_sum(WEFT_TYPE_FLOAT, (1 << 20) + 1, 0);
    check_sum(WEFT_TYPE_DOUBLE, (1 << 20) + 1, 0);
}

TEST(a_float_sum_stays_accurate_past_2_to_the_24) {
    numbers ones = numbers_create(WEFT_TYPE_FLOAT, test_length((1 << 24) + 4096, 1 << 20));
    assert_ok(weft_fill_span(test_queue, ones.span, &(float){1}, sizeof(float)));
    assert_true(value_of(WEFT_TYPE_FLOAT, reduced(WEFT_REDUCE_SUM, ones.span)) == ones.span.count);
    numbers_release(&ones);
}

static uint64_t index_of_extreme(const numbers *array, size_t count, int direction) {
    const weft_type type = array->span.type;
    uint64_t best = WEFT_NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = bits_at(array, i);
        if (!isnan(value_of(type, bits)) &&
            (best == WEFT_NO_INDEX || compare_bits(type, bits, bits_at(array, best)) == direction))
            best = i;
    }
    return best;
}

static void check_extremes(const numbers *source, size_t count) {
    const uint64_t least = index_of_extreme(source, count, -1), greatest = index_of_extreme(source, count, 1);
    assert_int_equal(reduced(WEFT_REDUCE_ARG_MIN, source->span), least);
    assert_int_equal(reduced(WEFT_REDUCE_ARG_MAX, source->span), greatest);
    if (least == WEFT_NO_INDEX)
        return;
    assert_int_equal(reduced(WEFT_REDUCE_MIN, source->span), bits_at(source, least));
    assert_int_equal(reduced(WEFT_REDUCE_MAX, source->span), bits_at(source, greatest));
}

TEST(extremes_match_a_plain_loop) {
    FOR_EACH_TYPE(type) {
        for (size_t i = 0; i < COUNT_OF(test_lengths); i++) {
            numbers special = numbers_random(type, test_lengths[i], i % 2),
                    plain = numbers_to_add(type, test_lengths[i], 0);
            check_extremes(&special, test_lengths[i]);
            check_extremes(&plain, test_lengths[i]);
            numbers_release(&special);
            numbers_release(&plain);
        }
    }
}

static long double float_reduced(weft_reduction reduction, float first, float second) {
    numbers source = numbers_of(WEFT_TYPE_FLOAT, 2, (float[]){first, second});
    const long double result = value_of(WEFT_TYPE_FLOAT, reduced(reduction, source.span));
    numbers_release(&source);
    return result;
}

TEST(extremes_do_not_start_from_a_wrong_identity) {
    assert_true(float_reduced(WEFT_REDUCE_MIN, INFINITY, INFINITY) == INFINITY);
    assert_true(float_reduced(WEFT_REDUCE_MAX, -3, -1) == -1);
    assert_true(float_reduced(WEFT_REDUCE_MIN, NAN, -NAN) == INFINITY);
    assert_true(float_reduced(WEFT_REDUCE_MAX, NAN, -2) == -2);
    assert_true(signbit(float_reduced(WEFT_REDUCE_MIN, 0.0F, -0.0F)));
    assert_false(signbit(float_reduced(WEFT_REDUCE_MAX, -0.0F, 0.0F)));
}

TEST(equal_values_give_index_0_and_nans_none) {
    const float values[] = {7, INFINITY, -INFINITY, NAN};
    numbers source = numbers_create(WEFT_TYPE_FLOAT, 50000);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_ok(weft_fill_span(test_queue, source.span, &values[i], sizeof(float)));
        assert_int_equal(reduced(WEFT_REDUCE_ARG_MIN, source.span), isnan(values[i]) ? WEFT_NO_INDEX : 0);
        assert_int_equal(reduced(WEFT_REDUCE_ARG_MAX, source.span), isnan(values[i]) ? WEFT_NO_INDEX : 0);
    }
    numbers_release(&source);
}

TEST(nothing_reduces_to_the_identity_also_in_a_graph) {
    static const long double highest[] = {0,         INT32_MAX,  UINT32_MAX, INFINITY,
                                          INT64_MAX, UINT64_MAX, INFINITY};
    static const long double lowest[] = {0, INT32_MIN, 0, -INFINITY, INT64_MIN, 0, -INFINITY};
    weft_graph *graph;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    FOR_EACH_TYPE(type) {
        numbers results = numbers_create(type, 3);
        assert_ok(weft_graph_begin(test_queue, graph));
        for (size_t i = 0; i < 3; i++)
            assert_ok(weft_reduce(test_queue, WEFT_REDUCE_SUM + i, weft_array(NULL, type, 0),
                                  (char *)results.span.first + i * results.span.element_bytes));
        assert_ok(weft_graph_end(graph));
        assert_ok(weft_graph_launch(test_queue, graph));
        numbers_download(&results);
        assert_int_equal(bits_at(&results, 0), 0);
        assert_true(value_of(type, bits_at(&results, 1)) == highest[type]);
        assert_true(value_of(type, bits_at(&results, 2)) == lowest[type]);
        numbers_release(&results);
    }
    weft_graph_destroy(graph);
}

TEST(a_length_on_the_device_gives_the_same_bits) {
    const uint64_t lengths[] = {0, 1, 16384, 20001, 70000, UINT64_MAX};
    numbers source = numbers_to_add(WEFT_TYPE_FLOAT, 70000, 0),
            live = numbers_of(WEFT_TYPE_UINT64, COUNT_OF(lengths), lengths);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const size_t count = lengths[i] < source.span.count ? lengths[i] : source.span.count;
        source.span.live = (uint64_t *)live.span.first + i;
        assert_int_equal(reduced(WEFT_REDUCE_SUM, source.span), documented_sum(&source, count));
        check_extremes(&source, count);
    }
    numbers_release(&source);
    numbers_release(&live);
}

TEST(reductions_on_parallel_branches_of_a_graph_keep_their_scratch_apart) {
    const size_t count = 2 * 16384 + 1;
    numbers left = numbers_to_add(WEFT_TYPE_UINT32, count, 0),
            right = numbers_to_add(WEFT_TYPE_UINT32, count, 0);
    const uint64_t left_sum = documented_sum(&left, count), right_sum = documented_sum(&right, count);
    uint32_t *sums;
    weft_queue *branch;
    weft_graph *graph;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, 2 * sizeof *sums, (void **)&sums));
    assert_ok(weft_queue_create(test_device, NULL, &branch));
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(weft_queue_follow(branch, test_queue));
    assert_ok(weft_reduce(test_queue, WEFT_REDUCE_SUM, left.span, &sums[0]));
    assert_ok(weft_reduce(branch, WEFT_REDUCE_SUM, right.span, &sums[1]));
    assert_ok(weft_queue_follow(test_queue, branch));
    assert_ok(weft_graph_end(graph));
    for (int launch = 0; launch < (int)test_length(1000, 100); launch++) {
        sums[0] = sums[1] = 0;
        assert_ok(weft_graph_launch(test_queue, graph));
        assert_ok(weft_queue_wait(test_queue));
        assert_int_equal(sums[0], left_sum);
        assert_int_equal(sums[1], right_sum);
    }
    weft_graph_destroy(graph);
    weft_queue_destroy(branch);
    assert_ok(weft_free(test_queue, sums));
    numbers_release(&left);
    numbers_release(&right);
}

TEST_MAIN(cmocka_unit_test(sums_have_the_bits_of_the_documented_order),
          cmocka_unit_test(a_float_sum_stays_accurate_past_2_to_the_24),
          cmocka_unit_test(extremes_match_a_plain_loop),
          cmocka_unit_test(extremes_do_not_start_from_a_wrong_identity),
          cmocka_unit_test(equal_values_give_index_0_and_nans_none),
          cmocka_unit_test(nothing_reduces_to_the_identity_also_in_a_graph),
          cmocka_unit_test(a_length_on_the_device_gives_the_same_bits),
          cmocka_unit_test(reductions_on_parallel_branches_of_a_graph_keep_their_scratch_apart))
