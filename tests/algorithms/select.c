#include "numbers.h"

#include <string.h>

static bool holds(const numbers *tested, size_t index, weft_comparison comparison, uint64_t bits) {
    const long double left = value_of(tested->span.type, bits_at(tested, index)),
                      right = value_of(tested->span.type, bits);
    const bool outcomes[] = {
        false, left<right, left <= right, left == right, left != right, left >= right, left> right};
    return outcomes[comparison];
}

/* With no source, selects indices. */
static void check_selection(numbers *target, const numbers *source, const numbers *tested, size_t count,
                            weft_comparison comparison, uint64_t bits) {
    const weft_condition condition = {tested->span, comparison, bits ? &bits : NULL};
    uint64_t selected = UINT64_MAX, expected = 0;
    numbers result = numbers_like(target->span, 0);
    for (size_t i = 0; i < target->span.count; i++)
        set_bits_at(&result, i, bits_at(target, i));
    for (size_t i = 0; i < count; i++) {
        if (holds(tested, i, comparison, bits) && expected++ < target->span.count)
            set_bits_at(&result, expected - 1, source ? bits_at(source, i) : i);
    }
    if (source)
        assert_ok(weft_select(test_queue, target->span, source->span, condition, &selected));
    else
        assert_ok(weft_select_indices(test_queue, target->span, condition, &selected));
    numbers_download(target);
    assert_int_equal(selected, expected);
    assert_int_equal(memcmp(target->host, result.host, target->span.count * target->span.element_bytes), 0);
    numbers_release(&result);
}

TEST(comparisons_are_those_of_c) {
    for (weft_type type = WEFT_TYPE_INT32; type <= WEFT_TYPE_UINT8; type++) {
        numbers source = numbers_random(type, 200, 0), target = numbers_like(source.span, 0);
        const uint64_t sign = (uint64_t)1 << (8 * source.span.element_bytes - 1);
        const uint64_t infinity = type == WEFT_TYPE_FLOAT    ? 0x7F800000
                                  : type == WEFT_TYPE_DOUBLE ? 0x7FF0000000000000
                                                             : 1;
        const uint64_t values[] = {
            0, sign, sign - 1, sign | (sign - 1), infinity, sign | infinity, bits_at(&source, 9)};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            for (weft_comparison comparison = WEFT_LESS; comparison <= WEFT_GREATER; comparison++)
                check_selection(&target, &source, &source, source.span.count, comparison, values[i]);
        }
        numbers_release(&source);
        numbers_release(&target);
    }
}

static void check_length(weft_type type, size_t count, size_t offset) {
    numbers source = numbers_random(type, count, offset), target = numbers_like(source.span, offset);
    check_selection(&target, &source, &source, count, WEFT_LESS, 0);
    check_selection(&target, &source, &source, count, WEFT_GREATER_OR_EQUAL,
                    (uint64_t)1 << (8 * source.span.element_bytes - 1));
    check_selection(&source, &source, &source, count, WEFT_NOT_EQUAL, 0);
    numbers_release(&source);
    numbers_release(&target);
}

TEST(selections_keep_the_order_also_in_place) {
    for (size_t i = 0; i < COUNT_OF(test_lengths); i++) {
        check_length(WEFT_TYPE_INT32, test_lengths[i], 0);
        check_length(WEFT_TYPE_INT64, test_lengths[i], i % 2);
    }
    check_length(WEFT_TYPE_INT32, test_length((1 << 19) + 1, 20001), 1);
}

TEST(any_elements_can_be_selected_by_any_numbers) {
    const size_t count = 9001;
    const weft_type tested_types[] = {WEFT_TYPE_FLOAT, WEFT_TYPE_INT64, WEFT_TYPE_UINT8};
    const uint32_t sizes[] = {1, 3, 4, 8, 24};
    for (size_t k = 0; k < COUNT_OF(tested_types) * COUNT_OF(sizes); k++) {
        numbers tested = numbers_random(tested_types[k / COUNT_OF(sizes)], count, 0);
        numbers source = numbers_like(weft_records(NULL, sizes[k % COUNT_OF(sizes)], count), 0),
                target = numbers_like(source.span, 1);
        for (size_t i = 0; i < count; i++)
            set_bits_at(&source, i, random_bits());
        numbers_upload(&source);
        check_selection(k % 2 ? &target : &source, &source, &tested, count, WEFT_GREATER, 100);
        numbers_release(&tested);
        numbers_release(&source);
        numbers_release(&target);
    }
}

TEST(indices_of_both_widths) {
    for (int k = 0; k < 4; k++) {
        numbers tested = numbers_random(k / 2 ? WEFT_TYPE_DOUBLE : WEFT_TYPE_INT32, 20001, 0);
        numbers indices = numbers_create(k % 2 ? WEFT_TYPE_UINT64 : WEFT_TYPE_UINT32, 20001);
        check_selection(&indices, NULL, &tested, tested.span.count, WEFT_LESS, 0);
        numbers_release(&tested);
        numbers_release(&indices);
    }
}

TEST(a_short_target_overflows_and_tells_by_how_much) {
    const size_t capacities[] = {0, 100, 5000};
    numbers source = numbers_random(WEFT_TYPE_INT32, 30000, 0);
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        numbers target = numbers_create(WEFT_TYPE_INT32, capacities[i]);
        check_selection(&target, &source, &source, source.span.count, WEFT_GREATER, 0);
        numbers_release(&target);
    }
    numbers_release(&source);
}

TEST(the_length_may_be_on_the_device) {
    const uint64_t lengths[] = {0, 77, 8192, 20001};
    numbers live = numbers_of(WEFT_TYPE_UINT64, COUNT_OF(lengths), lengths);
    numbers source = numbers_random(WEFT_TYPE_INT32, 40000, 0), target = numbers_like(source.span, 0);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        source.span.live = (uint64_t *)live.span.first + i;
        check_selection(&target, &source, &source, lengths[i], WEFT_GREATER, 0);
    }
    numbers_release(&live);
    numbers_release(&source);
    numbers_release(&target);
}

TEST_MAIN(cmocka_unit_test(comparisons_are_those_of_c),
          cmocka_unit_test(selections_keep_the_order_also_in_place),
          cmocka_unit_test(any_elements_can_be_selected_by_any_numbers),
          cmocka_unit_test(indices_of_both_widths),
          cmocka_unit_test(a_short_target_overflows_and_tells_by_how_much),
          cmocka_unit_test(the_length_may_be_on_the_device))
