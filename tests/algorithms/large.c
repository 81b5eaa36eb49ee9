/* What shows only with many elements: the scratch that a call takes, and positions past 2^30. */
#include "numbers.h"

static uint64_t peak_bytes(void) {
    weft_resource_info info = {.size = sizeof info};
    assert_ok(weft_queue_wait(test_queue));
    assert_ok(weft_resource_describe(weft_default_pool(test_device, WEFT_MEMORY_DEVICE), &info));
    return info.peak_live_bytes;
}

/* This is the first test, so that the pool's peak is what these arrays take. */
TEST(bytes_and_records_are_worked_on_where_they_lie) {
    const size_t count = test_length(1 << 20, 1 << 14), allowed = count / 16;
    numbers bytes = numbers_random(WEFT_TYPE_UINT8, count, 1), other_bytes = numbers_like(bytes.span, 0);
    numbers records = numbers_like(weft_records(NULL, 8, count), 0),
            other_records = numbers_like(records.span, 0);
    numbers indices = numbers_create(WEFT_TYPE_UINT32, count), counts = numbers_create(WEFT_TYPE_UINT32, 16);
    const weft_condition is_set = {bytes.span, WEFT_NOT_EQUAL, NULL};
    uint64_t selected;
    const uint64_t before = peak_bytes();
    assert_ok(weft_histogram(test_queue, counts.span, bytes.span, 0, 256));
    assert_ok(weft_select_indices(test_queue, indices.span, is_set, &selected));
    assert_ok(weft_select(test_queue, other_bytes.span, bytes.span, is_set, &selected));
    assert_ok(weft_select(test_queue, other_records.span, records.span, is_set, &selected));
    assert_in_range(peak_bytes(), before, before + allowed + 4096);
    numbers *arrays[] = {&bytes, &other_bytes, &records, &other_records, &indices, &counts};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        numbers_release(arrays[i]);
}

/* Enough elements for each core to count by itself, though the bins do not fit in block-shared memory. */
TEST(a_histogram_of_many_bins_counts_every_element) {
    enum { BINS = 4100 };
    if (!test_device_is("threads"))
        skip_test("only the cores of threads keep counts of their own");
    weft_device_info info = {.size = sizeof info};
    assert_ok(weft_device_describe(test_device, &info));
    const uint32_t each = 17 * info.compute_units;
    numbers values = numbers_create(WEFT_TYPE_UINT32, (size_t)BINS * each),
            counts = numbers_create(WEFT_TYPE_UINT32, BINS);
    for (size_t i = 0; i < values.span.count; i++)
        set_bits_at(&values, i, i % BINS + 1);
    numbers_upload(&values);
    assert_ok(weft_histogram(test_queue, counts.span, values.span, 0, BINS));
    numbers_download(&counts);
    for (size_t bin = 0; bin < BINS; bin++)
        assert_int_equal(bits_at(&counts, bin), bin == 0 ? 0 : each);
    numbers_release(&values);
    numbers_release(&counts);
}

static weft_span counting_words(uint64_t count) {
    void *first;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, count * sizeof(uint32_t), &first));
    const weft_span words = weft_array(first, WEFT_TYPE_UINT32, count);
    assert_ok(weft_fill_span(test_queue, words, &(uint32_t){1}, sizeof(uint32_t)));
    assert_ok(weft_exclusive_scan(test_queue, words, words, NULL));
    return words;
}

enum { KEY_BITS = 16, EQUAL_KEYS = (1 << 14) + 1000 };

/* 0, 1, 2 ... sorted by their low bits: each value of those comes EQUAL_KEYS times, with rising high bits. */
static void check_sorted_by_low_bits(weft_span words) {
    for (uint64_t place = words.count - 1; place < words.count; place -= 7654321) {
        uint32_t word;
        assert_ok(weft_copy(test_queue, &word, (uint32_t *)words.first + place, sizeof word));
        assert_ok(weft_queue_wait(test_queue));
        assert_int_equal(word, place % EQUAL_KEYS << KEY_BITS | place / EQUAL_KEYS);
    }
    assert_ok(weft_free(test_queue, words.first));
}

TEST(more_than_a_billion_keys_are_sorted) {
    weft_device_info info = {.size = sizeof info};
    assert_ok(weft_device_describe(test_device, &info));
    if (!test_device_is("cuda") || info.memory_bytes < (uint64_t)32 << 30)
        skip_test("it takes 18 GiB, and only CUDA has kernels of its own for so many keys");
    const weft_sort_options low_bits = {.size = sizeof low_bits, .key_bits = KEY_BITS};
    const uint64_t count = (uint64_t)EQUAL_KEYS << KEY_BITS;
    weft_span keys = counting_words(count);
    assert_ok(weft_sort(test_queue, keys, keys, &low_bits));
    check_sorted_by_low_bits(keys);
    keys = counting_words(count);
    const weft_span values = counting_words(count);
    assert_ok(weft_sort_pairs(test_queue, keys, values, keys, values, &low_bits));
    check_sorted_by_low_bits(keys);
    check_sorted_by_low_bits(values);
}

TEST_MAIN(cmocka_unit_test(bytes_and_records_are_worked_on_where_they_lie),
          cmocka_unit_test(a_histogram_of_many_bins_counts_every_element),
          cmocka_unit_test(more_than_a_billion_keys_are_sorted))
