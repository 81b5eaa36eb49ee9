#include "numbers.h"

#include <stdlib.h>

/* Exclusive and inclusive sums in the order that docs/algorithms.md gives; for integers, the serial ones. */
static void documented_scan(weft_type type, uint64_t *values, size_t count, bool is_inclusive,
                            uint64_t *total) {
    const size_t runs = (count + 31) / 32;
    uint64_t *before = calloc(runs + 1, sizeof *before), unused;
    assert_non_null(before);
    for (size_t i = 0; runs > 1 && i < count; i++)
        before[i / 32] = add_bits(type, before[i / 32], values[i]);
    if (runs > 1)
        documented_scan(type, before, runs, false, &unused);
    *total = 0;
    uint64_t in_run = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t earlier = i % 32 ? in_run : 0;
        in_run = add_bits(type, earlier, values[i]);
        values[i] = add_bits(type, before[i / 32], is_inclusive ? in_run : earlier);
        *total = add_bits(type, before[i / 32], in_run);
    }
    free(before);
}

static void check_scan(numbers *target, numbers *source, size_t count, bool is_inclusive) {
    const weft_type type = source->span.type;
    uint64_t *expected = calloc(target->span.count + 1, sizeof *expected), expected_total,
             total = untouched_bits(type);
    assert_non_null(expected);
    for (size_t i = 0; i < target->span.count; i++)
        expected[i] = bits_at(i < count ? source : target, i);
    documented_scan(type, expected, count, is_inclusive, &expected_total);
    assert_ok((is_inclusive ? weft_inclusive_scan : weft_exclusive_scan)(test_queue, target->span,
                                                                         source->span, &total));
    numbers_download(target);
    for (size_t i = 0; i < target->span.count; i++)
        assert_int_equal(bits_at(target, i), expected[i]);
    assert_int_equal(total, expected_total);
    free(expected);
}

static void check_both_scans(weft_type type, size_t count, size_t offset) {
    numbers source = numbers_to_add(type, count, offset), target = numbers_like(source.span, 3 * offset);
    check_scan(&target, &source, count, false);
    check_scan(&source, &source, count, true);
    numbers_release(&source);
    numbers_release(&target);
}

TEST(scans_of_every_type_and_length_also_in_place) {
    FOR_EACH_TYPE(type) {
        for (size_t i = 0; i < COUNT_OF(test_lengths); i++)
            check_both_scans(type, test_lengths[i], 0);
        check_both_scans(type, 20001, 1);
    }
}

TEST(a_long_scan_gives_the_serial_result) {
    const size_t count = (1 << 20) + 1;
    numbers source = numbers_to_add(WEFT_TYPE_UINT32, count, 0),
            target = numbers_create(WEFT_TYPE_UINT32, count);
    assert_ok(weft_exclusive_scan(test_queue, target.span, source.span, NULL));
    numbers_download(&target);
    uint32_t sum = 0;
    for (size_t i = 0; i < count; sum += (uint32_t)bits_at(&source, i++))
        assert_int_equal(bits_at(&target, i), sum);
    numbers_release(&source);
    numbers_release(&target);
    check_both_scans(WEFT_TYPE_INT64, test_length(count, 70001), 0);
    check_both_scans(WEFT_TYPE_FLOAT, test_length(count, 70001), 0);
}

TEST(a_length_on_the_device_leaves_the_rest_alone) {
    const uint64_t lengths[] = {0, 5, 8192, 20001};
    const weft_type types[] = {WEFT_TYPE_UINT32, WEFT_TYPE_INT64, WEFT_TYPE_FLOAT};
    numbers live = numbers_of(WEFT_TYPE_UINT64, COUNT_OF(lengths), lengths);
    for (size_t k = 0; k < COUNT_OF(lengths) * COUNT_OF(types); k++) {
        numbers source = numbers_to_add(types[k % COUNT_OF(types)], 40000, 0),
                target = numbers_like(source.span, 0);
        source.span.live = (uint64_t *)live.span.first + k / COUNT_OF(types);
        check_scan(&target, &source, lengths[k / COUNT_OF(types)], k % 2);
        numbers_release(&source);
        numbers_release(&target);
    }
    numbers_release(&live);
}

TEST(a_target_may_overlap_its_source_in_part) {
    const size_t count = 30000;
    numbers both = numbers_create(WEFT_TYPE_UINT32, count + 1);
    uint32_t *first = both.span.first;
    assert_ok(weft_fill_span(test_queue, both.span, &(uint32_t){1}, sizeof(uint32_t)));
    assert_ok(weft_inclusive_scan(test_queue, weft_array(first + 1, WEFT_TYPE_UINT32, count),
                                  weft_array(first, WEFT_TYPE_UINT32, count), NULL));
    numbers_download(&both);
    for (size_t i = 1; i <= count; i++)
        assert_int_equal(bits_at(&both, i), i);
    numbers_release(&both);
}

TEST_MAIN(cmocka_unit_test(scans_of_every_type_and_length_also_in_place),
          cmocka_unit_test(a_long_scan_gives_the_serial_result),
          cmocka_unit_test(a_length_on_the_device_leaves_the_rest_alone),
          cmocka_unit_test(a_target_may_overlap_its_source_in_part))
