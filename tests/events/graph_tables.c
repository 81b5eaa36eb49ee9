/* A graph is refused once one of its tables has grown or been destroyed, however its commands reach the
 * table. */
#include "events/helpers.h"

#include <weft/algorithms.h>

enum { ROWS = 100, MORE_ROWS = 10000 };

typedef struct scene {
    weft_graph *graph;
    weft_table *table, *other;
    uint32_t *word;
} scene;

typedef weft_status table_use(const scene *scene);

static uint32_t *column_of(const weft_table *table) {
    weft_column column;
    assert_ok(weft_table_column(table, "value", &column));
    return column.first;
}

static weft_status use_view(const scene *scene) {
    return WEFT_LAUNCH(test_queue, add_samples, weft_cover(1), .samples = samples_view_of(scene->table),
                       .count = 1);
}

static weft_status use_pointer(const scene *scene) {
    return WEFT_LAUNCH(test_queue, add_late, weft_blocks(1), .target = column_of(scene->table) + 3,
                       .amount = 1);
}

static weft_status use_in_clear(const scene *scene) {
    return weft_table_clear(test_queue, scene->table);
}

static weft_status use_in_plain_copy(const scene *scene) {
    return weft_copy(test_queue, scene->word, column_of(scene->table), sizeof *scene->word);
}

static weft_status use_as_source(const scene *scene) {
    return weft_table_copy(test_queue, scene->other, scene->table);
}

static weft_status use_as_target(const scene *scene) {
    return weft_table_copy(test_queue, scene->table, scene->other);
}

static weft_status use_in_algorithm(const scene *scene) {
    weft_span span;
    WEFT_TRY(weft_table_span(scene->table, "value", &span));
    return weft_reduce(test_queue, WEFT_REDUCE_SUM, span, scene->word);
}

static weft_status use_in_table_sort(const scene *scene) {
    return weft_table_sort(test_queue, scene->table, "value", NULL);
}

static table_use *const uses[] = {use_view,      use_pointer,   use_in_clear,     use_in_plain_copy,
                                  use_as_source, use_as_target, use_in_algorithm, use_in_table_sort};

static void record(const scene *scene, table_use *use) {
    assert_ok(weft_graph_begin(test_queue, scene->graph));
    add(test_queue, scene->word + 1, 1);
    assert_ok(use(scene));
    assert_ok(weft_graph_end(scene->graph));
}

static void run(const scene *scene) {
    assert_ok(weft_graph_launch(test_queue, scene->graph));
    assert_ok(weft_queue_wait(test_queue));
}

static void expect_refusal(const scene *scene, const char *words) {
    const uint32_t run_count = scene->word[1];
    assert_fails(weft_graph_launch(test_queue, scene->graph), WEFT_ERROR_STATE, words);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(scene->word[1], run_count);
}

static scene begin_scene(table_use *use) {
    const scene scene = {new_graph(), new_samples(ROWS), new_samples(2 * ROWS), new_words(2)};
    assert_ok(WEFT_LAUNCH(test_queue, add_samples, weft_cover(ROWS / 2),
                          .samples = samples_view_of(scene.table), .count = ROWS / 2));
    record(&scene, use);
    run(&scene);
    return scene;
}

static void end_scene(const scene *scene) {
    weft_graph_destroy(scene->graph);
    weft_table_destroy(test_queue, scene->table);
    weft_table_destroy(test_queue, scene->other);
    free_words(scene->word);
}

TEST(a_graph_whose_table_grew_is_refused_until_it_is_recorded_again) {
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        const scene scene = begin_scene(uses[i]);
        assert_ok(weft_table_reserve(test_queue, scene.table, MORE_ROWS));
        expect_refusal(&scene, "table 'samples', which grew");
        expect_refusal(&scene, "table 'samples', which grew");
        record(&scene, uses[i]);
        run(&scene);
        assert_int_equal(scene.word[1], 2);
        end_scene(&scene);
    }
}

/* The pool gives the new table the old one's memory. */
TEST(a_new_table_does_not_pass_for_one_that_was_destroyed) {
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        scene scene = begin_scene(uses[i]);
        weft_table_destroy(test_queue, scene.table);
        scene.table = new_samples(ROWS);
        expect_refusal(&scene, "table 'samples', which was destroyed");
        end_scene(&scene);
    }
}

/* The second recording equals the first to the bit. */
TEST(a_graph_that_is_recorded_again_follows_the_new_table_at_the_old_address) {
    scene scene = begin_scene(use_view);
    weft_table_destroy(test_queue, scene.table);
    scene.table = new_samples(ROWS);
    record(&scene, use_view);
    run(&scene);
    record(&scene, use_view);
    assert_ok(weft_table_reserve(test_queue, scene.table, MORE_ROWS));
    expect_refusal(&scene, "which grew");
    end_scene(&scene);
}

TEST(other_tables_may_grow_and_go) {
    scene scene = begin_scene(use_view);
    assert_ok(weft_table_reserve(test_queue, scene.table, ROWS));
    assert_ok(weft_table_reserve(test_queue, scene.other, MORE_ROWS));
    weft_table_destroy(test_queue, scene.other);
    scene.other = NULL;
    run(&scene);
    assert_int_equal(scene.word[1], 2);
    end_scene(&scene);
}

TEST(a_node_that_is_given_a_new_view_follows_that_table) {
    const scene scene = begin_scene(use_view);
    assert_ok(weft_table_reserve(test_queue, scene.table, MORE_ROWS));
    const samples_view view = samples_view_of(scene.other);
    assert_ok(weft_graph_set_argument(scene.graph, 1, "samples", &view, sizeof view));
    run(&scene);
    assert_ok(weft_table_reserve(test_queue, scene.other, MORE_ROWS));
    const uint64_t count = 2;
    assert_ok(weft_graph_set_argument(scene.graph, 1, "count", &count, sizeof count));
    expect_refusal(&scene, "which grew");
    end_scene(&scene);
}

static weft_status use_temporary_table(const scene *scene) {
    weft_table *temporary = new_samples(ROWS);
    WEFT_TRY(weft_table_copy(test_queue, temporary, scene->table));
    WEFT_TRY(weft_table_copy(test_queue, scene->other, temporary));
    weft_table_destroy(test_queue, temporary);
    return WEFT_OK;
}

TEST(a_table_that_is_destroyed_into_the_recording_stays_the_graphs) {
    const scene scene = begin_scene(use_temporary_table);
    run(&scene);
    weft_table_size size;
    assert_ok(weft_table_measure(test_queue, scene.other, NULL, &size));
    assert_int_equal(size.count, ROWS / 2);
    end_scene(&scene);
}

TEST_MAIN(cmocka_unit_test(a_graph_whose_table_grew_is_refused_until_it_is_recorded_again),
          cmocka_unit_test(a_new_table_does_not_pass_for_one_that_was_destroyed),
          cmocka_unit_test(a_graph_that_is_recorded_again_follows_the_new_table_at_the_old_address),
          cmocka_unit_test(other_tables_may_grow_and_go),
          cmocka_unit_test(a_node_that_is_given_a_new_view_follows_that_table),
          cmocka_unit_test(a_table_that_is_destroyed_into_the_recording_stays_the_graphs))
