#include "numbers.h"

#include <float.h>
#include <stdlib.h>

static void check_histogram(const numbers *source, size_t count, weft_type count_type, size_t bins,
                            double low, double high) {
    numbers counts = numbers_create(count_type, bins);
    uint64_t *expected = calloc(bins, sizeof *expected);
    assert_non_null(expected);
    for (size_t i = 0; i < count; i++) {
        const double value = (double)value_of(source->span.type, bits_at(source, i));
        const double bin = (value - low) * (double)bins / (high - low);
        if (value >= low && value < high)
            expected[bin < (double)bins ? (size_t)bin : bins - 1]++;
    }
    assert_ok(weft_histogram(test_queue, counts.span, source->span, low, high));
    numbers_download(&counts);
    for (size_t bin = 0; bin < bins; bin++)
        assert_int_equal(bits_at(&counts, bin), expected[bin]);
    free(expected);
    numbers_release(&counts);
}

TEST(every_type_matches_a_plain_loop_and_leaves_out_what_is_outside) {
    for (weft_type type = WEFT_TYPE_INT32; type <= WEFT_TYPE_UINT8; type++) {
        numbers source = numbers_random(type, 30001, 1);
        check_histogram(&source, 30001, WEFT_TYPE_UINT32, 256, 0, 256);
        check_histogram(&source, 30001, WEFT_TYPE_UINT64, 7, -1e9, 3e9);
        check_histogram(&source, 30001, WEFT_TYPE_UINT32, 100, -4e18, 1e19);
        numbers_release(&source);
    }
}

TEST(few_and_many_bins) {
    const size_t bins[] = {1, 4096, 4097, 50000};
    numbers source = numbers_to_add(WEFT_TYPE_FLOAT, test_length(300000, 30000), 0);
    for (size_t i = 0; i < COUNT_OF(bins); i++)
        check_histogram(&source, source.span.count, WEFT_TYPE_UINT32, bins[i], -100, 50);
    numbers_release(&source);
}

TEST(whole_numbers_at_an_edge_go_to_the_bin_above) {
    enum { WIDTH = 49, BINS = 100 };
    numbers source = numbers_create(WEFT_TYPE_INT32, WIDTH * BINS + 2),
            counts = numbers_create(WEFT_TYPE_UINT32, BINS);
    for (size_t i = 0; i < source.span.count; i++)
        set_bits_at(&source, i, i - 1);
    numbers_upload(&source);
    assert_ok(weft_histogram(test_queue, counts.span, source.span, 0, WIDTH * BINS));
    numbers_download(&counts);
    for (size_t bin = 0; bin < BINS; bin++)
        assert_int_equal(bits_at(&counts, bin), WIDTH);
    numbers_release(&source);
    numbers_release(&counts);
}

TEST(a_huge_range_does_not_overflow) {
    numbers source = numbers_of(WEFT_TYPE_DOUBLE, 3, (double[]){1, DBL_MAX / 2, DBL_MAX * 0.9}),
            counts = numbers_create(WEFT_TYPE_UINT32, 3);
    assert_ok(weft_histogram(test_queue, counts.span, source.span, 0, DBL_MAX));
    numbers_download(&counts);
    assert_memory_equal(counts.host, ((uint32_t[]){1, 1, 1}), 3 * sizeof(uint32_t));
    numbers_release(&source);
    numbers_release(&counts);
}

TEST(the_length_may_be_zero_or_on_the_device) {
    numbers source = numbers_to_add(WEFT_TYPE_DOUBLE, 30000, 0), none = numbers_create(WEFT_TYPE_DOUBLE, 0);
    numbers live = numbers_of(WEFT_TYPE_UINT64, 1, &(uint64_t){12345});
    source.span.live = live.span.first;
    check_histogram(&source, 12345, WEFT_TYPE_UINT64, 10, -5, 5);
    check_histogram(&none, 0, WEFT_TYPE_UINT32, 10, -5, 5);
    assert_ok(weft_histogram(test_queue, weft_array(NULL, WEFT_TYPE_UINT32, 0), source.span, 0, 1));
    numbers_release(&source);
    numbers_release(&none);
    numbers_release(&live);
}

TEST_MAIN(cmocka_unit_test(every_type_matches_a_plain_loop_and_leaves_out_what_is_outside),
          cmocka_unit_test(few_and_many_bins), cmocka_unit_test(whole_numbers_at_an_edge_go_to_the_bin_above),
          cmocka_unit_test(a_huge_range_does_not_overflow),
          cmocka_unit_test(the_length_may_be_zero_or_on_the_device))
