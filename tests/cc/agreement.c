/* Host code and every target agree on what a kernel is called, and on the types of its arguments. */
#include "harness/test.h"

#include "agreement.h"
#include "namesake.h"

#include <dlfcn.h>
#include <weft/weft.h>

static void *allocate_pinned(size_t bytes) {
    void *memory = NULL;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, bytes, &memory));
    return memory;
}

TEST(words_that_opencl_has_taken_are_ordinary_names) {
    int64_t *out = allocate_pinned(sizeof *out);
    assert_ok(WEFT_LAUNCH(test_queue, dot, weft_blocks(1), .out = out, .length = 4, .length_ = 2));
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*out, 42);
    weft_free(test_queue, out);
}

TEST(char_has_a_sign_and_long_long_has_64_bits) {
    int64_t *out = allocate_pinned(4 * sizeof *out);
    const mixture mix = {.letter = (char)200, .wide = -(1LL << 40), .flag = true};
    assert_ok(WEFT_LAUNCH(test_queue, local, weft_blocks(1), .out = out, .mix = mix, .small = 3));
    assert_ok(weft_queue_wait(test_queue));
    assert_memory_equal(out, ((int64_t[]){1, mix.wide, 4, 1}), 4 * sizeof *out);
    weft_free(test_queue, out);
}

TEST(host_code_with_another_layout_is_refused) {
    assert_fails(launch_with_other_layout(test_queue), WEFT_ERROR_ARGUMENT,
                 "lays out its arguments otherwise");
}

TEST(each_library_runs_its_own_kernel_of_one_name) {
    int32_t *out = allocate_pinned(3 * sizeof *out);
    assert_ok(launch_fill_1(test_queue, &out[0]));
    assert_ok(launch_fill_2(test_queue, &out[1]));
    /* The program has no `fill`, so it gets that of the first library, as dlsym does. */
    assert_ok(WEFT_LAUNCH(test_queue, fill, weft_blocks(1), .out = &out[2]));
    assert_ok(weft_queue_wait(test_queue));
    assert_memory_equal(out, ((int32_t[]){1, 2, 1}), 3 * sizeof *out);
    assert_ptr_equal(dlsym(RTLD_DEFAULT, "fill_kernel"), WEFT_KERNEL_OF(fill));
    weft_free(test_queue, out);
}

TEST(a_launch_that_a_library_recorded_is_updated_by_the_program) {
    int32_t *out = allocate_pinned(2 * sizeof *out);
    weft_graph *graph = NULL;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(launch_fill_1(test_queue, &out[0]));
    assert_ok(weft_graph_end(graph));
    assert_ok(WEFT_GRAPH_SET_LAUNCH(graph, 0, fill, weft_blocks(1), .out = &out[1]));
    out[1] = 0;
    assert_ok(weft_graph_launch(test_queue, graph));
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(out[1], 1);
    weft_graph_destroy(graph);
    weft_free(test_queue, out);
}

TEST_MAIN(cmocka_unit_test(words_that_opencl_has_taken_are_ordinary_names),
          cmocka_unit_test(char_has_a_sign_and_long_long_has_64_bits),
          cmocka_unit_test(host_code_with_another_layout_is_refused),
          cmocka_unit_test(each_library_runs_its_own_kernel_of_one_name),
          cmocka_unit_test(a_launch_that_a_library_recorded_is_updated_by_the_program))
