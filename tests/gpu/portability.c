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

TEST(the_number_of_lanes_can_be_tuned) {
    uint32_t *sum = allocate_words(WEFT_MEMORY_PINNED, 1);
    *sum = 0;
    assert_ok(WEFT_LAUNCH(test_queue, tuned_sum, weft_blocks(1), .sum = sum, .count = 1000));
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*sum, 999 * 1000 / 2);
    assert_ok(weft_free(test_queue, sum));
}

/* PoCL before 6 aborts when a kernel's widest grid so far starts while another queue is running it. */
TEST(ever_wider_grids_of_one_kernel_overlap) {
    enum { QUEUES = 4, ROUNDS = 200, WORDS = 1 << 16 };
    uint32_t *values = allocate_words(WEFT_MEMORY_DEVICE, QUEUES * WORDS);
    assert_ok(weft_fill(test_queue, values, 0, QUEUES * WORDS * sizeof *values));
    assert_ok(weft_queue_wait(test_queue));
    weft_queue *queues[QUEUES];
    for (int i = 0; i < QUEUES; i++)
        assert_ok(weft_queue_create(test_device, NULL, &queues[i]));
    const uint32_t rounds = test_device_is("check") ? 3 : ROUNDS;
    for (uint32_t i = 0; i < rounds * QUEUES; i++)
        assert_ok(WEFT_LAUNCH(queues[i % QUEUES], add, weft_blocks(i + 1),
                              .values = values + i % QUEUES * WORDS, .count = WORDS, .amount = 1));
    for (int i = 0; i < QUEUES; i++) {
        assert_int_equal(read_word(queues[i], &values[i * WORDS + WORDS - 1]), rounds);
        weft_queue_destroy(queues[i]);
    }
    assert_ok(weft_free(test_queue, values));
}

/* On those versions of PoCL a grid is launched in rows of 65,534 blocks, whatever its shape. */
TEST(each_block_of_a_large_grid_knows_its_place) {
    const uint32_t width = test_device_is("check") ? 7 : 1001, height = 11, depth = 13,
                   count = width * height * depth;
    uint32_t *places = allocate_words(WEFT_MEMORY_PINNED, count);
    assert_ok(WEFT_LAUNCH(test_queue, note_places, weft_blocks_3d(width, height, depth), .places = places));
    assert_ok(weft_queue_wait(test_queue));
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(places[i], i % width << 16 | i / width % height << 8 | i / width / height);
    assert_ok(weft_free(test_queue, places));
}

TEST_MAIN(cmocka_unit_test(each_block_of_a_large_grid_knows_its_place),
          cmocka_unit_test(the_number_of_lanes_can_be_tuned),
          cmocka_unit_test(ever_wider_grids_of_one_kernel_overlap),
          cmocka_unit_test(a_collective_fits_beside_the_most_shared_memory),
          cmocka_unit_test(names_that_opencl_reserves_can_be_used))
