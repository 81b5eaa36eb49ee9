/* Launches, copies and fills: what runs, and what is refused. */
#include "events/helpers.h"

#include <stdlib.h>
#include <string.h>

TEST(every_block_of_a_grid_runs_once) {
    static const uint32_t shapes[][3] = {{1, 1, 1}, {3, 1, 1}, {37, 1, 1},
                                         {7, 5, 3}, {1, 9, 2}, {70001, 1, 1}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const uint32_t x = shapes[i][0], y = shapes[i][1], count = x * y * shapes[i][2];
        uint32_t *words = new_words(count + 1);
        assert_ok(WEFT_LAUNCH(test_queue, mark_blocks, weft_blocks_3d(x, y, shapes[i][2]), .words = words));
        assert_ok(weft_queue_wait(test_queue));
        for (uint32_t block = 0; block < count; block++)
            assert_int_equal(words[block], 1 + block % x + 100 * (block / x % y) + 10000 * (block / x / y));
        assert_int_equal(words[count], 0);
        free_words(words);
    }
}

TEST(a_covering_grid_visits_every_item_whatever_the_estimate) {
    enum { COUNT = 5003 };
    static const uint64_t estimates[] = {1, 65, COUNT, UINT64_MAX};
    uint32_t *words = new_words(COUNT + 1);
    for (size_t i = 0; i < 4; i++) {
        assert_ok(
            WEFT_LAUNCH(test_queue, mark_items, weft_cover(estimates[i]), .words = words, .count = COUNT));
        assert_ok(WEFT_LAUNCH(test_queue, mark_items, weft_cover_blocks(estimates[i]), .words = words,
                              .count = COUNT, .by_blocks = 1));
    }
    assert_ok(weft_queue_wait(test_queue));
    for (size_t i = 0; i <= COUNT; i++)
        assert_int_equal(words[i], i < COUNT ? 8 : 0);
    free_words(words);
}

TEST(nothing_succeeds_and_keeps_the_order) {
    const weft_grid grids[] = {weft_blocks(0), weft_blocks_3d(UINT64_MAX, UINT64_MAX, 0), weft_cover(0),
                               weft_cover_blocks(0)};
    uint32_t *words = new_words(2);
    add_slowly(test_queue, &words[0], 5);
    for (size_t i = 0; i < sizeof grids / sizeof *grids; i++)
        assert_ok(WEFT_LAUNCH(test_queue, mark_blocks, grids[i], .words = words));
    assert_ok(weft_copy(test_queue, NULL, NULL, 0));
    assert_ok(weft_fill(test_queue, NULL, 1, 0));
    add_from(test_queue, &words[1], &words[0]);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(words[1], 5);
    free_words(words);
}

TEST(copies_and_fills_touch_exactly_their_bytes) {
    static const size_t sizes[] = {1, 4095, 32768, 32769, 1000003};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const size_t bytes = sizes[i];
        unsigned char *source = malloc(bytes), *back = calloc(1, bytes + 2);
        void *memory = NULL;
        for (size_t j = 0; j < bytes; j++)
            source[j] = (unsigned char)(j % 251);
        assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, bytes + 2, &memory));
        assert_ok(weft_fill(test_queue, memory, 0xFE, bytes + 2));
        assert_ok(weft_copy(test_queue, (char *)memory + 1, source, bytes));
        assert_ok(weft_copy(test_queue, back, memory, bytes + 2));
        assert_ok(weft_queue_wait(test_queue));
        assert_true(back[0] == 0xFE && back[bytes + 1] == 0xFE);
        assert_memory_equal(back + 1, source, bytes);
        assert_ok(weft_free(test_queue, memory));
        free(source);
        free(back);
    }
}

TEST(more_commands_than_a_queue_has_room_for_all_run) {
    enum { COUNT = 6000 };
    uint32_t *word = new_words(1);
    add_slowly(test_queue, word, 0);
    for (uint32_t i = 1; i <= COUNT; i++)
        add(test_queue, word, i);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*word, COUNT * (COUNT + 1) / 2);
    free_words(word);
}

TEST(a_senseless_grid_is_refused) {
    assert_fails(WEFT_LAUNCH(test_queue, mark_blocks, (weft_grid){0}, .words = NULL), WEFT_ERROR_ARGUMENT,
                 "weft_blocks");
    assert_fails(
        WEFT_LAUNCH(test_queue, mark_blocks, weft_blocks_3d(1ULL << 32, 1ULL << 32, 1), .words = NULL),
        WEFT_ERROR_RANGE, "4294967296 x 4294967296 x 1");
}

TEST(a_view_that_is_missing_or_of_another_layout_is_refused) {
    weft_table *table = NULL;
    assert_ok(weft_table_create(test_queue, &samples_schema, NULL, &table));
    assert_fails(WEFT_LAUNCH(test_queue, add_samples, weft_cover(1), .count = 1), WEFT_ERROR_ARGUMENT,
                 "'samples' was left out");
    samples_view view = samples_view_of(table);
    view.weft_base.signature ^= 1;
    assert_fails(WEFT_LAUNCH(test_queue, add_samples, weft_cover(1), .samples = view), WEFT_ERROR_ARGUMENT,
                 "another layout or schema of table 'samples'");
    add_samples_arguments arguments = {.samples = samples_view_of(table)};
    assert_fails(
        weft_launch(test_queue, &add_samples_kernel, weft_cover(1), &arguments, sizeof arguments - 8),
        WEFT_ERROR_ARGUMENT, "layout of table 'samples'");
    weft_table_destroy(test_queue, table);
}

TEST(a_view_that_the_device_cannot_reach_is_refused) {
    if (test_device_is("serial") || test_device_is("threads"))
        skip_test("a CPU reaches all host memory");
    weft_queue *host_queue = new_queue_on("serial");
    weft_table *on_host = NULL, *on_device = NULL;
    assert_ok(weft_table_create(host_queue, &samples_schema, NULL, &on_host));
    assert_ok(weft_table_create(test_queue, &samples_schema, NULL, &on_device));
    assert_fails(WEFT_LAUNCH(test_queue, add_samples, weft_cover(1), .samples = samples_view_of(on_host)),
                 WEFT_ERROR_ARGUMENT, "cannot reach");
    assert_fails(WEFT_LAUNCH(host_queue, add_samples, weft_cover(1), .samples = samples_view_of(on_device)),
                 WEFT_ERROR_ARGUMENT, "'serial' cannot reach");
    weft_table_destroy(host_queue, on_host);
    weft_table_destroy(test_queue, on_device);
    weft_queue_destroy(host_queue);
}

TEST(a_descriptor_that_cannot_be_used_is_refused) {
    const mark_blocks_arguments arguments = {0};
    weft_kernel kernel = mark_blocks_kernel;
    kernel.image_count = 0;
    assert_fails(weft_launch(test_queue, &kernel, weft_blocks(1), &arguments, sizeof arguments),
                 WEFT_ERROR_UNAVAILABLE, "mark_blocks");
    kernel.argument_bytes = 5000;
    assert_fails(weft_launch(test_queue, &kernel, weft_blocks(1), &arguments, sizeof arguments),
                 WEFT_ERROR_RANGE, "5000 bytes");
    kernel.version = 99;
    assert_fails(weft_launch(test_queue, &kernel, weft_blocks(1), &arguments, sizeof arguments),
                 WEFT_ERROR_ARGUMENT, "version 99");
}

TEST_MAIN(cmocka_unit_test(every_block_of_a_grid_runs_once),
          cmocka_unit_test(a_covering_grid_visits_every_item_whatever_the_estimate),
          cmocka_unit_test(nothing_succeeds_and_keeps_the_order),
          cmocka_unit_test(copies_and_fills_touch_exactly_their_bytes),
          cmocka_unit_test(more_commands_than_a_queue_has_room_for_all_run),
          cmocka_unit_test(a_senseless_grid_is_refused),
          cmocka_unit_test(a_view_that_is_missing_or_of_another_layout_is_refused),
          cmocka_unit_test(a_view_that_the_device_cannot_reach_is_refused),
          cmocka_unit_test(a_descriptor_that_cannot_be_used_is_refused))
