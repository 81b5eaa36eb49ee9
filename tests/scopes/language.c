/* Ranges, bit operations and printing. */
#include "language.h"
#include "transfer.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void expect_each_point_once(const weft_kernel *kernel, visit_3d_arguments shape, weft_grid grid) {
    enum { ROOM = 2048 };
    uint32_t cells[ROOM], expected[ROOM] = {0};
    for (int i = 0; i < shape.width * shape.height * shape.depth; i++) {
        const weft_index x = i % shape.width, y = i / shape.width % shape.height,
                         z = i / shape.width / shape.height;
        expected[i] = is_skipped(x, y) ? 0 : mark_of(x, y, z);
    }
    shape.cells = device_zeros(sizeof cells);
    assert_ok(weft_launch(test_queue, kernel, grid, &shape, sizeof shape));
    take_back(cells, shape.cells, sizeof cells);
    assert_memory_equal(cells, expected, sizeof cells);
}

TEST(ranges_of_two_and_three_dimensions_visit_each_point_once) {
    const int32_t shapes[][3] = {{0, 4, 2},  {4, 0, 2},   {3, 3, 0},  {1, 1, 1},
                                 {1, 70, 3}, {300, 1, 2}, {17, 5, 9}, {33, 31, 1}};
    for (size_t i = 0; i < COUNT_OF(shapes) * LOOP_KINDS; i++) {
        const int32_t *extents = shapes[i / LOOP_KINDS];
        visit_3d_arguments shape = {.loop = (int32_t)(i % LOOP_KINDS),
                                    .width = extents[0],
                                    .height = extents[1],
                                    .depth = extents[2]};
        expect_each_point_once(&visit_3d_kernel, shape, weft_blocks(1));
        expect_each_point_once(&visit_3d_kernel, shape, weft_blocks_3d(3, 2, 2));
        shape.depth = 1;
        expect_each_point_once(&visit_2d_kernel, shape, weft_blocks(5));
    }
}

TEST(blocks_know_their_place_in_a_grid_of_three_dimensions) {
    enum { X = 4, Y = 3, Z = 2, BLOCKS = X * Y * Z };
    uint32_t marks[BLOCKS + 1], *on_device = device_zeros(sizeof marks);
    assert_ok(WEFT_LAUNCH(test_queue, locate_blocks, weft_blocks_3d(X, Y, Z), .marks = on_device));
    take_back(marks, on_device, sizeof marks);
    for (weft_index i = 0; i < BLOCKS; i++)
        assert_int_equal(marks[i], mark_of(i % X, i / X % Y, i / X / Y));
    assert_int_equal(marks[BLOCKS], mark_of(X, Y, Z));
}

static void queue_empty_ranges_between_two_counts(uint64_t *total) {
    assert_ok(weft_fill(test_queue, total, 0, sizeof *total));
    assert_ok(WEFT_LAUNCH(test_queue, count_indices, weft_cover(3), .total = total, .count = 3));
    assert_ok(WEFT_LAUNCH(test_queue, count_indices, weft_cover(0), .total = total, .count = 0));
    assert_ok(WEFT_LAUNCH(test_queue, count_indices, weft_blocks(0), .total = total, .count = 100));
    assert_ok(WEFT_LAUNCH(test_queue, count_indices, weft_blocks(2), .total = total, .count = 0));
    assert_ok(WEFT_LAUNCH(test_queue, count_indices, weft_cover(4), .total = total, .count = 4));
}

TEST(a_range_of_zero_succeeds_and_keeps_order) {
    uint64_t total = 0, *on_device = device_zeros(sizeof total);
    queue_empty_ranges_between_two_counts(on_device);
    take_back(&total, on_device, sizeof total);
    assert_int_equal(total, 7);
}

TEST(a_range_of_zero_succeeds_in_a_graph) {
    uint64_t total = 0, *on_device = device_zeros(sizeof total);
    weft_graph *graph = NULL;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    queue_empty_ranges_between_two_counts(on_device);
    assert_ok(weft_graph_end(graph));
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_graph_launch(test_queue, graph));
    take_back(&total, on_device, sizeof total);
    weft_graph_destroy(graph);
    assert_int_equal(total, 7);
}

TEST(indices_go_past_32_bits) {
    const uint64_t count = (UINT64_C(1) << 32) + 5;
    if (test_device_is("check") || (IS_SANITIZED && !test_device_is("cuda")))
        skip_test("four billion watched steps take too long");
    uint64_t total = 0, *on_device = device_zeros(sizeof total);
    assert_ok(WEFT_LAUNCH(test_queue, count_indices, weft_cover(count), .total = on_device, .count = count));
    take_back(&total, on_device, sizeof total);
    assert_int_equal(total, count);
}

static bit_facts facts_bit_by_bit(uint64_t word, uint64_t other, unsigned width) {
    bit_facts facts = {.leading = width, .trailing = width};
    const uint64_t mask = UINT64_MAX >> (64 - width);
    for (unsigned bit = 0; bit < width; bit++) {
        if (!(word >> bit & 1))
            continue;
        facts.trailing = facts.ones++ == 0 ? bit : facts.trailing;
        facts.leading = width - 1 - bit;
        facts.reversed |= UINT64_C(1) << (width - 1 - bit);
        facts.rotated |= UINT64_C(1) << (bit + other) % width;
    }
    facts.high = (uint64_t)(__extension__((unsigned __int128)(word & mask) * (other & mask) >> width));
    return facts;
}

TEST(bit_operations_match_loops_over_the_bits) {
    enum { COUNT = 400 };
    static bit_trial trials[COUNT] = {
        {.word = 0, .other = 3}, {.word = UINT64_MAX, .other = UINT64_MAX}, {.word = 5}};
    uint64_t random = 1;
    for (int i = 3; i < COUNT; i++) {
        trials[i].word = i % 2 ? next_random(&random) >> i / 2 % 64 : next_random(&random) << i / 2 % 64;
        trials[i].other = next_random(&random);
    }
    bit_trial *on_device = device_copy_of(trials, sizeof trials);
    assert_ok(WEFT_LAUNCH(test_queue, try_bits, weft_cover(COUNT), .trials = on_device, .count = COUNT));
    take_back(trials, on_device, sizeof trials);
    for (int i = 0; i < COUNT; i++) {
        const bit_facts narrow = facts_bit_by_bit(trials[i].word, trials[i].other, 32);
        const bit_facts wide = facts_bit_by_bit(trials[i].word, trials[i].other, 64);
        assert_memory_equal(&trials[i].narrow, &narrow, sizeof narrow);
        assert_memory_equal(&trials[i].wide, &wide, sizeof wide);
    }
}

TEST(printed_text_is_there_after_a_wait) {
    const char *const lines[] = {"lane 0 says 5000000000 and 0.50\n", "lane 1 says 5000000000 and 0.50\n",
                                 "once\n"};
    FILE *capture = tmpfile();
    const int output = dup(STDOUT_FILENO);
    assert_true(capture && output >= 0 && fflush(stdout) == 0 && dup2(fileno(capture), STDOUT_FILENO) >= 0);
    const weft_status launched =
        WEFT_LAUNCH(test_queue, greet, weft_blocks(1), .large = 5000000000, .fraction = 0.5F);
    const weft_status waited = weft_queue_wait(test_queue);
    assert_true(fflush(stdout) == 0 && dup2(output, STDOUT_FILENO) >= 0 && close(output) == 0);
    assert_ok(launched);
    assert_ok(waited);
    char text[256] = "";
    const ssize_t length = pread(fileno(capture), text, sizeof text - 1, 0);
    assert_int_equal(fclose(capture), 0);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(text, lines[i]);
    assert_int_equal(length, strlen(lines[0]) + strlen(lines[1]) + strlen(lines[2]));
}

TEST_MAIN(cmocka_unit_test(ranges_of_two_and_three_dimensions_visit_each_point_once),
          cmocka_unit_test(blocks_know_their_place_in_a_grid_of_three_dimensions),
          cmocka_unit_test(a_range_of_zero_succeeds_and_keeps_order),
          cmocka_unit_test(a_range_of_zero_succeeds_in_a_graph), cmocka_unit_test(indices_go_past_32_bits),
          cmocka_unit_test(bit_operations_match_loops_over_the_bits),
          cmocka_unit_test(printed_text_is_there_after_a_wait))
