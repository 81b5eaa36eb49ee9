/* Kernels in one place, flags, wide and read-only loads, constant tables and unrolling. */
#include "small.kernel.c"

#include "scopes/transfer.h"

#include <string.h>

TEST(a_kernel_in_one_place_describes_its_arguments) {
    const weft_parameter *parameters = sum_polynomials_kernel.parameters();
    assert_int_equal(sum_polynomials_kernel.parameter_count, 2);
    assert_string_equal(parameters[0].name, "sums");
    assert_int_equal(parameters[0].kind, WEFT_PARAMETER_POINTER);
    assert_string_equal(parameters[1].type, "int32_t");
    assert_int_equal(parameters[1].offset, offsetof(sum_polynomials_arguments, count));
    assert_int_equal(without_arguments_kernel.parameter_count, 0);
    assert_ok(WEFT_LAUNCH(test_queue, without_arguments, weft_blocks(2)));
    assert_ok(weft_queue_wait(test_queue));
}

TEST(a_barrier_tells_every_lane_of_a_flag_that_one_raised) {
    const weft_kernel *const kernels[] = {&halve_in_warp_kernel, &halve_in_block_kernel};
    for (int run = 0; run < 8; run++) {
        int32_t values[CELLS] = {0}, rounds[CELLS];
        const int bits = run / 2 * 3;
        values[run * 21] = 1 << bits >> 1;
        const halve_in_warp_arguments arguments = {.values = device_copy_of(values, sizeof values),
                                                   .rounds = device_zeros(sizeof rounds)};
        assert_ok(weft_launch(test_queue, kernels[run % 2], weft_blocks(1), &arguments, sizeof arguments));
        take_back(rounds, arguments.rounds, sizeof rounds);
        take_back(values, (void *)arguments.values, sizeof values);
        for (int i = 0; i < CELLS; i++)
            assert_int_equal(rounds[i], bits);
    }
}

TEST(wide_and_read_only_loads_move_the_right_bytes) {
    record source[RECORDS], target[RECORDS];
    for (int i = 0; i < RECORDS; i++)
        source[i] =
            (record){{i, -i}, {1, 2, 3, (float)i}, {7, 300 + i, 9}, {1, 2, 3, 200 + i, 5, 6, 7, 8, 9, 10}};
    record *from = device_copy_of(source, sizeof source), *to = device_zeros(sizeof target);
    assert_ok(WEFT_LAUNCH(test_queue, move_records, weft_blocks(1), .source = from, .target = to));
    take_back(target, to, sizeof target);
    take_back(source, from, sizeof source);
    for (int i = 0; i < RECORDS; i++) {
        record expected = source[i];
        expected.wide[1] = 500 + i;
        memcpy(expected.narrow, (float[]){(float)i, 1, 2, 3}, sizeof expected.narrow);
        assert_memory_equal(&target[RECORDS - 1 - i], &expected, sizeof expected);
    }
}

TEST(unrolled_loops_read_a_constant_table_through_a_pointer) {
    int32_t sums[19], *on_device = device_zeros(sizeof sums);
    assert_ok(WEFT_LAUNCH(test_queue, sum_polynomials, weft_cover(19), .sums = on_device, .count = 19));
    take_back(sums, on_device, sizeof sums);
    for (int i = 0; i < 19; i++) {
        const int squares = (i - 1) * i * (2 * i - 1) / 6, numbers = (i - 1) * i / 2;
        assert_int_equal(sums[i], i % 2 ? -4 * squares + 5 * i : squares + 2 * numbers + 3 * i);
    }
}

/* A fault stays with its device, so this comes last. */
TEST(the_check_device_reports_a_wide_move_that_is_not_aligned) {
    if (!test_device_is("check"))
        skip_test("only the check device tests addresses");
    float *target = device_zeros(8 * sizeof *target);
    assert_ok(WEFT_LAUNCH(test_queue, store_four, weft_blocks(1), .target = target + 2));
    assert_fails(weft_queue_wait(test_queue), WEFT_ERROR_DEVICE, "small.kernel.c");
    assert_contains(weft_error_message(), "16");
    (void)weft_free(test_queue, target);
}

TEST_MAIN(cmocka_unit_test(a_kernel_in_one_place_describes_its_arguments),
          cmocka_unit_test(a_barrier_tells_every_lane_of_a_flag_that_one_raised),
          cmocka_unit_test(wide_and_read_only_loads_move_the_right_bytes),
          cmocka_unit_test(unrolled_loops_read_a_constant_table_through_a_pointer),
          cmocka_unit_test(the_check_device_reports_a_wide_move_that_is_not_aligned))
