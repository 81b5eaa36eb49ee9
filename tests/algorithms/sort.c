#include "numbers.h"

#include <stdlib.h>

/* Checks that the first `count` of `target` are the source's in this order, and the rest as they were. */
static void check_permuted(numbers *target, const numbers *source, const uint32_t *rows, size_t count) {
    uint64_t *expected = calloc(target->span.count + 1, sizeof *expected);
    assert_non_null(expected);
    for (size_t i = 0; i < target->span.count; i++)
        expected[i] = i < count ? bits_at(source, rows[i]) : bits_at(target, i);
    numbers_download(target);
    for (size_t i = 0; i < target->span.count; i++)
        assert_int_equal(bits_at(target, i), expected[i]);
    free(expected);
}

typedef struct sort_case {
    uint32_t value_bytes; /* 0 for bare keys */
    bool is_in_place, descending;
    uint32_t key_bits;
} sort_case;

static void check_sort(numbers *keys, size_t count, sort_case how) {
    const weft_sort_options options = {
        .size = sizeof options, .descending = how.descending, .key_bits = how.key_bits};
    uint32_t *rows = sorted_order(keys, 0, count, options);

    numbers values =
        numbers_like(weft_records(NULL, how.value_bytes ? how.value_bytes : 1, keys->span.count), 0);
    for (size_t i = 0; i < values.span.count; i++)
        set_bits_at(&values, i, random_bits());
    numbers_upload(&values);
    numbers other_keys = numbers_like(keys->span, 1), other_values = numbers_like(values.span, 1);
    numbers *sorted_keys = how.is_in_place ? keys : &other_keys,
            *sorted_values = how.is_in_place ? &values : &other_values;
    if (how.value_bytes)
        assert_ok(weft_sort_pairs(test_queue, sorted_keys->span, sorted_values->span, keys->span, values.span,
                                  &options));
    else
        assert_ok(weft_sort(test_queue, sorted_keys->span, keys->span, &options));
    check_permuted(sorted_keys, keys, rows, count);
    check_permuted(sorted_values, &values, rows, how.value_bytes ? count : 0);
    free(rows);
    numbers_release(&values);
    numbers_release(&other_keys);
    numbers_release(&other_values);
}

static void check_random_sort(weft_type type, size_t count, sort_case how) {
    numbers keys = numbers_random(type, count, count % 3);
    check_sort(&keys, count, how);
    numbers_release(&keys);
}

TEST(keys_of_every_type_and_length_in_both_directions) {
    FOR_EACH_TYPE(type) {
        for (size_t i = 0; i < COUNT_OF(test_lengths); i++)
            check_random_sort(type, test_lengths[i],
                              (sort_case){.is_in_place = i % 3 == 0, .descending = i % 2});
    }
}

TEST(pairs_are_stable_with_values_of_any_size) {
    const uint32_t sizes[] = {1, 4, 8, 12};
    for (size_t k = 0; k < 4 * COUNT_OF(sizes); k++) {
        const sort_case how = {.value_bytes = sizes[k / 4], .is_in_place = k % 2, .descending = k / 2 % 2};
        check_random_sort(WEFT_TYPE_FLOAT, 16385, how);
        check_random_sort(WEFT_TYPE_INT64, k % 3 ? 7680 : 0, how);
    }
    check_random_sort(WEFT_TYPE_UINT32, test_length(300001, 30001), (sort_case){.value_bytes = 4});
}

TEST(only_the_low_key_bits_count) {
    const uint32_t bits[] = {1, 8, 11, 24, 31};
    for (size_t k = 0; k < 2 * COUNT_OF(bits); k++) {
        sort_case how = {.value_bytes = 4, .is_in_place = true, .descending = k % 2, .key_bits = bits[k / 2]};
        check_random_sort(WEFT_TYPE_UINT32, 20001, how);
        how.key_bits += 32;
        check_random_sort(WEFT_TYPE_UINT64, 5000, how);
    }
}

TEST(equal_keys_keep_their_order) {
    numbers keys = numbers_create(WEFT_TYPE_UINT32, 30000);
    check_sort(&keys, keys.span.count, (sort_case){.value_bytes = 4});
    assert_ok(weft_fill_span(test_queue, keys.span, &(uint32_t){UINT32_MAX}, sizeof(uint32_t)));
    numbers_download(&keys);
    check_sort(&keys, keys.span.count, (sort_case){.value_bytes = 4});
    numbers_release(&keys);
}

TEST(a_length_on_the_device_leaves_the_rest_alone) {
    const uint64_t lengths[] = {0, 3, 20001};
    numbers live = numbers_of(WEFT_TYPE_UINT64, COUNT_OF(lengths), lengths),
            keys = numbers_random(WEFT_TYPE_INT32, 40000, 0);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        keys.span.live = (uint64_t *)live.span.first + i;
        check_sort(&keys, lengths[i], (sort_case){.value_bytes = 8});
        check_sort(&keys, lengths[i], (sort_case){.value_bytes = 4, .is_in_place = true});
    }
    numbers_release(&live);
    numbers_release(&keys);
}

TEST(gather_gives_zeros_for_an_index_past_the_end) {
    numbers source = numbers_of(WEFT_TYPE_INT32, 4, (int32_t[]){10, 11, 12, 13});
    numbers indices = numbers_of(WEFT_TYPE_UINT64, 4, (uint64_t[]){3, 4, 0, WEFT_NO_INDEX});
    assert_ok(weft_gather(test_queue, source.span, source.span, indices.span));
    numbers_download(&source);
    assert_memory_equal(source.host, ((int32_t[]){13, 0, 10, 0}), 4 * sizeof(int32_t));
    numbers_release(&source);
    numbers_release(&indices);
}

TEST_MAIN(cmocka_unit_test(keys_of_every_type_and_length_in_both_directions),
          cmocka_unit_test(pairs_are_stable_with_values_of_any_size),
          cmocka_unit_test(only_the_low_key_bits_count), cmocka_unit_test(equal_keys_keep_their_order),
          cmocka_unit_test(a_length_on_the_device_leaves_the_rest_alone),
          cmocka_unit_test(gather_gives_zeros_for_an_index_past_the_end))
