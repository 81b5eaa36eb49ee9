#include "numbers.h"

#include "core/heap.h"

#include <math.h>
#include <string.h>
#include <weft/memory.h>

TEST(senseless_spans_are_refused) {
    numbers words = numbers_create(WEFT_TYPE_UINT32, 100);
    char *first = words.span.first;
    weft_span odd_tiles = words.span, crowded_tiles = words.span, wrapping = words.span;
    odd_tiles.tile_rows = 3;
    odd_tiles.tile_stride = 12;
    crowded_tiles.tile_rows = 16;
    crowded_tiles.tile_stride = 60;
    wrapping.tile_rows = 1;
    wrapping.tile_stride = (uint64_t)1 << 60;
    const struct {
        weft_span span;
        weft_status status;
        const char *words;
    } cases[] = {
        {{0}, WEFT_ERROR_ARGUMENT, "elements of 0 bytes"},
        {weft_array(first, 99, 1), WEFT_ERROR_ARGUMENT, "type unknown"},
        {weft_array(NULL, WEFT_TYPE_FLOAT, 1), WEFT_ERROR_ARGUMENT, "weft_reduce: the source is NULL"},
        {weft_array(first + 4, WEFT_TYPE_DOUBLE, 1), WEFT_ERROR_ARGUMENT, "not aligned for double"},
        {weft_array(first, WEFT_TYPE_FLOAT, UINT64_MAX), WEFT_ERROR_RANGE, "cannot have"},
        {weft_array(first, WEFT_TYPE_UINT8, 1), WEFT_ERROR_ARGUMENT, "holds uint8_t"},
        {weft_records(first, 4, 1), WEFT_ERROR_ARGUMENT, "holds records"},
        {odd_tiles, WEFT_ERROR_ARGUMENT, "tiles of 3 rows"},
        {crowded_tiles, WEFT_ERROR_ARGUMENT, "every 60 bytes"},
        {wrapping, WEFT_ERROR_RANGE, "cannot have 100"},
    };
    uint64_t result;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(weft_reduce(test_queue, WEFT_REDUCE_SUM, cases[i].span, &result), cases[i].status,
                     cases[i].words);
    numbers_release(&words);
}

TEST(arguments_that_do_not_belong_together_are_refused) {
    numbers array = numbers_create(WEFT_TYPE_UINT32, 100);
    const weft_span words = array.span, few = weft_array(words.first, WEFT_TYPE_UINT32, 99),
                    reals = weft_array(words.first, WEFT_TYPE_FLOAT, 100);
    const weft_span huge = weft_array(words.first, WEFT_TYPE_UINT32, ((uint64_t)1 << 32) + 1);
    const weft_sort_options low_bits = {.size = sizeof low_bits, .key_bits = 9},
                            too_many_bits = {.size = sizeof low_bits, .key_bits = 33};
    weft_queue *queue = test_queue;
    uint64_t result;
    assert_fails(weft_reduce(NULL, WEFT_REDUCE_SUM, words, &result), WEFT_ERROR_ARGUMENT, "queue is NULL");
    assert_fails(weft_reduce(queue, WEFT_REDUCE_SUM, words, NULL), WEFT_ERROR_ARGUMENT, "result is NULL");
    assert_fails(weft_reduce(queue, 0, words, &result), WEFT_ERROR_ARGUMENT, "not a weft_reduction");
    assert_fails(weft_fill_span(queue, words, &result, sizeof result), WEFT_ERROR_ARGUMENT, "has 8 bytes");
    assert_fails(weft_fill_span(queue, words, NULL, 4), WEFT_ERROR_ARGUMENT, "value is NULL");
    assert_fails(weft_gather(queue, words, words, reals), WEFT_ERROR_ARGUMENT, "holds float");
    assert_fails(weft_gather(queue, few, words, words), WEFT_ERROR_RANGE, "needs 100");
    assert_fails(weft_inclusive_scan(queue, few, words, NULL), WEFT_ERROR_RANGE, "has 99 elements");
    assert_fails(weft_exclusive_scan(queue, reals, words, NULL), WEFT_ERROR_ARGUMENT, "holds float");
    assert_fails(weft_select(queue, words, words, (weft_condition){.tested = words}, &result),
                 WEFT_ERROR_ARGUMENT, "not a weft_comparison");
    assert_fails(weft_select(queue, words, words, (weft_condition){few, WEFT_LESS, NULL}, &result),
                 WEFT_ERROR_RANGE, "needs 100");
    assert_fails(weft_select(queue, words, words, (weft_condition){words, WEFT_LESS, NULL}, NULL),
                 WEFT_ERROR_ARGUMENT, "selected is NULL");
    assert_fails(weft_select_indices(queue, words, (weft_condition){huge, WEFT_LESS, NULL}, &result),
                 WEFT_ERROR_RANGE, "do not fit");
    assert_fails(weft_histogram(queue, words, reals, 1, 1), WEFT_ERROR_ARGUMENT, "no finite range");
    assert_fails(weft_histogram(queue, words, reals, 0, INFINITY), WEFT_ERROR_ARGUMENT, "no finite range");
    assert_fails(weft_histogram(queue, words, huge, 0, 1), WEFT_ERROR_RANGE, "may not fit");
    assert_fails(weft_sort(queue, reals, reals, &low_bits), WEFT_ERROR_ARGUMENT, "only for unsigned");
    assert_fails(weft_sort(queue, words, words, &too_many_bits), WEFT_ERROR_RANGE, "key_bits is 33");
    assert_fails(weft_sort_pairs(queue, words, words, words, words, NULL), WEFT_ERROR_ARGUMENT,
                 "same memory");
    assert_fails(weft_sort_pairs(queue, words, few, words, few, NULL), WEFT_ERROR_RANGE,
                 "source_values has 99");
    numbers_download(&array);
    for (size_t i = 0; i < words.count; i++)
        assert_int_equal(bits_at(&array, i), untouched_bits(WEFT_TYPE_UINT32));
    numbers_release(&array);
}

TEST(host_memory_is_refused_where_kernels_cannot_reach_it) {
    float values[] = {1, 2}, sum = 0;
    const weft_status status =
        weft_reduce(test_queue, WEFT_REDUCE_SUM, weft_array(values, WEFT_TYPE_FLOAT, 2), &sum);
    if (test_device_is("serial") || test_device_is("threads")) {
        assert_ok(weft_queue_wait(test_queue));
        assert_true(status == WEFT_OK && sum == 3);
    } else {
        assert_fails(status, WEFT_ERROR_ARGUMENT, "cannot reach");
    }
}

static weft_status change_in_place(int algorithm, weft_span keys, weft_span values) {
    switch (algorithm) {
    case 0:
        return weft_sort_pairs(test_queue, keys, values, keys, values, NULL);
    case 1:
        return weft_inclusive_scan(test_queue, keys, keys, NULL);
    case 2:
        return weft_histogram(test_queue, keys, values, 0, 1);
    default:
        return weft_select(test_queue, keys, keys, (weft_condition){values, WEFT_GREATER, NULL},
                           values.first);
    }
}

/* With the pool emptied first, each block of scratch is a call of the driver, which can be made to fail. */
TEST(a_call_that_finds_no_scratch_changes_nothing) {
    const size_t count = 20000;
    weft_resource *pool = weft_default_pool(test_device, WEFT_MEMORY_DEVICE);
    for (int algorithm = 0; algorithm < 4; algorithm++) {
        numbers keys = numbers_to_add(WEFT_TYPE_UINT32, count, 0),
                values = numbers_to_add(WEFT_TYPE_DOUBLE, count, 0);
        numbers now = numbers_like(keys.span, 0);
        assert_ok(change_in_place(algorithm, keys.span, values.span)); /* loads the kernels */
        weft_resource_info before = {.size = sizeof before}, after = before;
        assert_ok(weft_resource_describe(pool, &before));
        uint64_t failures = 0;
        for (uint64_t nth = 1, was_struck = true; was_struck; nth++) {
            numbers_upload(&keys);
            assert_ok(weft_resource_trim(pool, 0));
            weft_inject_failure(nth);
            const weft_status status = change_in_place(algorithm, keys.span, values.span);
            was_struck = !weft_injection_is_pending();
            weft_inject_failure(0);
            assert_ok(weft_copy(test_queue, now.host, keys.span.first, count * sizeof(uint32_t)));
            assert_ok(weft_queue_wait(test_queue));
            assert_ok(weft_resource_describe(pool, &after));
            assert_int_equal(after.live_blocks, before.live_blocks);
            if (status == WEFT_OK)
                continue;
            failures++;
            assert_int_equal(status, WEFT_ERROR_MEMORY);
            assert_int_equal(memcmp(now.host, keys.host, count * sizeof(uint32_t)), 0);
        }
        assert_true(algorithm != 0 || failures > 0);
        numbers_release(&keys);
        numbers_release(&values);
        numbers_release(&now);
    }
}

TEST_MAIN(cmocka_unit_test(senseless_spans_are_refused),
          cmocka_unit_test(arguments_that_do_not_belong_together_are_refused),
          cmocka_unit_test(host_memory_is_refused_where_kernels_cannot_reach_it),
          cmocka_unit_test(a_call_that_finds_no_scratch_changes_nothing))
