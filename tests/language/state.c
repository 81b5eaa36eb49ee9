/* State of a lane. */
#include "state.kernel.c"

#include "scopes/transfer.h"

TEST(state_lives_across_loops_and_barriers) {
    enum { BLOCKS = 3, COUNT = BLOCKS * RING_LANES };
    mixed results[COUNT], *results_on_device = device_zeros(sizeof results);
    int32_t counts[COUNT], *counts_on_device = device_zeros(sizeof counts);
    assert_ok(WEFT_LAUNCH(test_queue, pass_round, weft_blocks(BLOCKS), .results = results_on_device,
                          .counts = counts_on_device));
    take_back(results, results_on_device, sizeof results);
    take_back(counts, counts_on_device, sizeof counts);
    for (int i = 0; i < COUNT; i++) {
        const int lane = i % RING_LANES, whole_rounds = lane % 2 ? 0 : ROUNDS;
        assert_int_equal(results[i].bits, FIRST_BITS + (lane + ROUNDS) % RING_LANES);
        assert_int_equal(results[i].visits, ROUNDS);
        assert_true(results[i].sum == whole_rounds * (lane + 0.5));
        assert_int_equal(counts[i], whole_rounds);
    }
}

TEST(a_lane_is_the_same_in_one_dimension_and_in_two) {
    enum { ITEMS = 5 };
    float marks[ITEMS * 32], *on_device = device_zeros(sizeof marks);
    assert_ok(WEFT_LAUNCH(test_queue, number_lanes, weft_blocks(2), .marks = on_device, .items = ITEMS));
    take_back(marks, on_device, sizeof marks);
    for (int i = 0; i < ITEMS * 32; i++) {
        const int lane = i % 32;
        assert_int_equal((int)marks[i], 100 * (lane / SIDE) + lane % SIDE + lane % DEPTH);
    }
}

TEST_MAIN(cmocka_unit_test(state_lives_across_loops_and_barriers),
          cmocka_unit_test(a_lane_is_the_same_in_one_dimension_and_in_two))
