/* Kernels at the limits of what every device takes. */
#include "fixture.h"

TEST(a_collective_fits_beside_the_most_shared_memory) {
    uint32_t *values = allocate_words(WEFT_MEMORY_PINNED, CROWDED_LANES);
    for (uint32_t i = 0; i < CROWDED_LANES; i++)
        values[i] = i;
    assert_ok(WEFT_LAUNCH(test_queue, crowded_scan, weft_blocks(1), .values = values));
    assert_ok(weft_queue_wait(test_queue));
    for (uint32_t i = 0; i < CROWDED_LANES; i++)
        assert_int_equal(values[i], i * (i - 1) / 2);
    assert_ok(weft_free(test_queue, values));
}

TEST(names_that_opencl_reserves_can_be_used) {
    uint32_t *word = allocate_words(WEFT_MEMORY_DEVICE, 1);
    assert_ok(WEFT_LAUNCH(test_queue, reserved, weft_blocks(1), .global = word, .half = 6, .length = 7));
    assert_int_equal(read_word(test_queue, word), 42);
    assert_ok(weft_free(test_queue, word));
}

TEST_MAIN(cmocka_unit_test(a_collective_fits_beside_the_most_shared_memory),
          cmocka_unit_test(names_that_opencl_reserves_can_be_used))
