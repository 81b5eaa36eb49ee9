/*
 * What the check device finds without seeing loads and stores, as in a kernel of 0.1.0: a planted mistake for
 * each thing, and silence on its correct twin. The reports must be the same when it does see them.
 */
#include "planted.h"
#include "scopes/transfer.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SEEDS = 4, BLOCKS = 3 };

/* All planted kernels take the same arguments. Their memory is pinned, so it can be read after a fault. */
static add_one_arguments arguments;
static weft_table *table;
static weft_queue *other_queue;

static void open_check(int seed) {
    char text[16];
    (void)snprintf(text, sizeof text, "%d", seed);
    assert_int_equal(setenv("WEFT_CHECK_SEED", text, 1), 0);
    assert_ok(weft_device_open("check", &test_device));
    assert_ok(weft_queue_create(test_device, NULL, &test_queue));
    assert_ok(weft_queue_create(test_device, NULL, &other_queue));
    const weft_table_options options = {.size = sizeof options, .capacity = ROWS, .value_capacity = ROWS};
    assert_ok(weft_table_create(test_queue, &samples_schema, &options, &table));
    void *words = NULL;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, (LANES + 1) * sizeof(int32_t), &words));
    assert_ok(weft_queue_wait(test_queue));
    arguments = (add_one_arguments){
        .table = samples_view_of(table), .words = words, .line = (int32_t *)words + LANES};
    for (int32_t i = 0; i <= LANES; i++)
        arguments.words[i] = i;
}

static void close_check(void) {
    weft_queue_destroy(other_queue);
    weft_table_destroy(test_queue, table);
    assert_ok(weft_free(test_queue, arguments.words));
    weft_queue_destroy(test_queue);
    weft_device_close(test_device);
}

static void launch(weft_queue *queue, const weft_kernel *kernel, uint64_t blocks) {
    assert_ok(weft_launch(queue, kernel, weft_blocks(blocks), &arguments, sizeof arguments));
}

static void expect_report(weft_status status, const weft_kernel *kernel, const char *words) {
    char place[64];
    assert_fails(status, WEFT_ERROR_DEVICE, words);
    (void)snprintf(place, sizeof place, "planted.kernel.c:%d: ", *arguments.line);
    assert_contains(weft_error_message(), place);
    assert_contains(weft_error_message(), kernel->name);
}

static void expect_only_the_mistake_reported(const weft_kernel *kernel, const char *words) {
    for (int seed = 0; seed < SEEDS; seed++) {
        open_check(seed);
        launch(test_queue, kernel, BLOCKS);
        assert_ok(weft_queue_wait(test_queue));
        arguments.words[LANES - 1] = LANES - 1;
        arguments.planted = true;
        launch(test_queue, kernel, BLOCKS);
        expect_report(weft_queue_wait(test_queue), kernel, words);
        close_check();
    }
}

TEST(an_index_outside_a_view_is_reported) {
    expect_only_the_mistake_reported(&row_past_view_kernel, "index 10 is outside a view of 10");
    expect_only_the_mistake_reported(&value_past_row_kernel, "index 2 is outside a view of 2");
}

TEST(leaving_a_lane_loop_is_reported) {
    expect_only_the_mistake_reported(&break_in_loop_kernel, "left by break, return or goto");
    expect_only_the_mistake_reported(&return_in_loop_kernel, "left by break, return or goto");
    expect_only_the_mistake_reported(&break_in_2d_loop_kernel, "left by break, return or goto");
}

TEST(nested_lane_loops_are_reported) {
    expect_only_the_mistake_reported(&nested_loops_kernel, "this lane loop is inside the one at");
}

TEST(a_barrier_that_not_all_lanes_reach_is_reported) {
    expect_only_the_mistake_reported(&barrier_for_some_kernel, "lane 0 waits here, and lane 3 has finished");
    expect_only_the_mistake_reported(&two_barriers_kernel, "lane 0 waits here, and lane 1 at ");
    expect_only_the_mistake_reported(&barrier_in_loop_kernel, "it is inside the lane loop at");
}

TEST(a_write_past_shared_memory_shows_in_its_margin) {
    expect_only_the_mistake_reported(&write_past_shared_kernel, "outside the block's 256 bytes");
}

TEST(a_pointer_that_was_left_out_is_reported) {
    for (int32_t back = 0; back <= 1000; back += 1000) {
        open_check(1);
        launch(test_queue, &write_through_words_kernel, BLOCKS);
        assert_ok(weft_queue_wait(test_queue));
        assert_ok(WEFT_LAUNCH(test_queue, write_through_words, weft_blocks(BLOCKS), .table = arguments.table,
                              .line = arguments.line, .planted = back));
        expect_report(
            weft_queue_wait(test_queue), &write_through_words_kernel,
            "this lane loop followed a NULL pointer; arguments that are NULL or were left out: 'words' (");
        close_check();
    }
}

TEST(other_faults_of_the_processor_are_reported) {
#ifndef __x86_64__
    skip_test("which of these fault, and how, is known for x86-64");
#endif
    expect_only_the_mistake_reported(&far_index_kernel, "which is outside the device's memory");
    expect_only_the_mistake_reported(&impossible_index_kernel, "this kernel touched an impossible address");
    expect_only_the_mistake_reported(&zero_divisor_kernel, "divided an integer by 0");
}

static char *closed_page;
static volatile sig_atomic_t host_signals;

static void open_closed_page(int number) {
    (void)number;
    host_signals++;
    mprotect(closed_page, 1, PROT_READ | PROT_WRITE); // NOLINT(bugprone-signal-handler)
}

static void touch_closed_page(void) {
    *(volatile char *)closed_page = 1;
}

static void send_signal(void) {
    assert_int_equal(raise(SIGSEGV), 0);
}

static void do_while_a_kernel_runs(void (*action)(void)) {
    bool is_idle = false;
    arguments.words[0] = 0;
    launch(test_queue, &wait_for_host_kernel, 1);
    assert_ok(weft_queue_is_idle(test_queue, &is_idle));
    while (__atomic_load_n(arguments.words, __ATOMIC_ACQUIRE) == 0)
        usleep(100);
    action();
    __atomic_store_n(arguments.words, 2, __ATOMIC_RELEASE);
    assert_ok(weft_queue_wait(test_queue));
}

static struct sigaction displaced;

static void pass_on(int number, siginfo_t *info, void *context) {
    displaced.sa_sigaction(number, info, context);
}

static void install_crash_reporter(void) {
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    assert_int_equal(sigaction(SIGSEGV, &action, &displaced), 0);
}

static void expect_fault_in_first_handler(void) {
    launch(test_queue, &add_one_kernel, 1);
    assert_ok(weft_queue_wait(test_queue));
    host_signals = 0;
    assert_int_equal(mprotect(closed_page, 1, PROT_NONE), 0);
    touch_closed_page();
    assert_int_equal(host_signals, 1);
}

TEST(the_programs_own_faults_reach_its_handler) {
    struct sigaction cmockas, afterwards;
    closed_page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(closed_page, MAP_FAILED);
    assert_int_equal(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = open_closed_page}, &cmockas), 0);
    open_check(1);
    do_while_a_kernel_runs(touch_closed_page);
    assert_int_equal(host_signals, 1);
    do_while_a_kernel_runs(send_signal);
    assert_int_equal(host_signals, 2);
    launch(test_queue, &add_one_kernel, 1);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(sigaction(SIGSEGV, NULL, &afterwards), 0);
    assert_true(afterwards.sa_handler == open_closed_page);

    /* A handler that is set while a kernel runs takes the device's for the one before it. */
    do_while_a_kernel_runs(install_crash_reporter);
    expect_fault_in_first_handler();
    assert_int_equal(sigaction(SIGSEGV, &displaced, NULL), 0);
    expect_fault_in_first_handler();

    assert_int_equal(sigaction(SIGSEGV, &cmockas, NULL), 0);
    close_check();
    munmap(closed_page, 1);
}

TEST(block_scope_on_an_address_of_several_blocks_is_reported) {
    expect_only_the_mistake_reported(&block_scope_counter_kernel, "needs WEFT_GRID");
    expect_only_the_mistake_reported(&mixed_scope_counter_kernel, "needs WEFT_GRID");
    expect_only_the_mistake_reported(&narrow_after_handover_kernel, "needs WEFT_GRID");
}

static weft_status wait_for_both_queues(void) {
    WEFT_TRY(weft_queue_wait(other_queue));
    return weft_queue_wait(test_queue);
}

TEST(grid_scope_on_an_address_of_unordered_launches_is_reported) {
    open_check(1);
    launch(test_queue, &count_in_device_kernel, BLOCKS);
    launch(other_queue, &count_in_device_kernel, BLOCKS);
    assert_ok(wait_for_both_queues());
    launch(test_queue, &count_in_grid_kernel, BLOCKS);
    launch(test_queue, &count_in_grid_kernel, BLOCKS);
    assert_ok(weft_queue_follow(other_queue, test_queue));
    launch(other_queue, &count_in_grid_kernel, BLOCKS);
    assert_ok(weft_queue_wait(other_queue));
    launch(test_queue, &count_in_grid_kernel, BLOCKS);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(arguments.words[0], 6 * BLOCKS);

    launch(test_queue, &count_in_grid_kernel, BLOCKS);
    launch(other_queue, &count_in_device_kernel, BLOCKS);
    expect_report(wait_for_both_queues(), &count_in_grid_kernel, "needs WEFT_DEVICE");
    close_check();
}

TEST(a_host_pointer_is_refused) {
    int32_t on_stack[LANES] = {0};
    open_check(1);
    add_one_arguments mistaken = arguments;
    mistaken.words = on_stack;
    assert_fails(weft_launch(test_queue, &add_one_kernel, weft_blocks(1), &mistaken, sizeof mistaken),
                 WEFT_ERROR_ARGUMENT, "argument 'words' of kernel 'add_one' is a host pointer");
    assert_contains(weft_error_message(), "planted.kernel.c:");
    launch(test_queue, &add_one_kernel, 1);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(arguments.words[0], 1);
    close_check();
}

static void run_one_block(const weft_kernel *kernel, int seed, bool planted, int32_t *result) {
    open_check(seed);
    arguments.planted = planted;
    launch(test_queue, kernel, 1);
    assert_ok(weft_queue_wait(test_queue));
    memcpy(result, arguments.words, LANES * sizeof *result);
    close_check();
}

static void expect_only_the_mistake_wrong(const weft_kernel *kernel, int32_t first_word) {
    for (int seed = 0; seed < SEEDS; seed++) {
        int32_t right[LANES], wrong[LANES];
        run_one_block(kernel, seed, false, right);
        run_one_block(kernel, seed, true, wrong);
        assert_int_equal(right[0], first_word);
        assert_memory_not_equal(wrong, right, sizeof right);
    }
}

TEST(a_missing_barrier_gives_a_wrong_result) {
    expect_only_the_mistake_wrong(&reverse_words_kernel, LANES - 1);
    expect_only_the_mistake_wrong(&broadcast_kernel, 7);
}

TEST(code_that_takes_lanes_for_one_thread_gives_a_wrong_result) {
    expect_only_the_mistake_wrong(&sum_in_local_kernel, LANES * (LANES - 1) / 2);
    expect_only_the_mistake_wrong(&uniform_side_effect_kernel, 1);
}

TEST(shared_memory_starts_poisoned) {
    expect_only_the_mistake_wrong(&unset_shared_kernel, 0);
}

TEST(a_seed_fixes_the_order_of_lanes) {
    int32_t first[LANES], again[LANES], other[LANES];
    run_one_block(&reverse_words_kernel, 5, true, first);
    run_one_block(&reverse_words_kernel, 5, true, again);
    run_one_block(&reverse_words_kernel, 6, true, other);
    assert_memory_equal(first, again, sizeof first);
    assert_memory_not_equal(first, other, sizeof first);
}

TEST(a_seed_that_is_no_number_is_refused) {
    const char *const seeds[] = {"seven", "-1", "3x", "4294967296"};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        weft_device *device = NULL;
        assert_int_equal(setenv("WEFT_CHECK_SEED", seeds[i], 1), 0);
        assert_fails(weft_device_open("check", &device), WEFT_ERROR_ARGUMENT, seeds[i]);
    }
}

TEST(a_missing_wait_gives_a_stale_result) {
    open_check(1);
    launch(test_queue, &add_one_kernel, 1);
    usleep(20000);
    assert_int_equal(arguments.words[0], 0);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(arguments.words[0], 1);
    close_check();
}

/* One queue adds 1 and the other then writes 7s. The host waits for them in the order that would hide a race.
 */
static int32_t word_after_two_queues(bool follows) {
    open_check(1);
    launch(test_queue, &add_one_kernel, 1);
    if (follows)
        assert_ok(weft_queue_follow(other_queue, test_queue));
    launch(other_queue, &broadcast_kernel, 1);
    assert_ok(weft_queue_wait(test_queue));
    assert_ok(weft_queue_wait(other_queue));
    const int32_t word = arguments.words[0];
    close_check();
    return word;
}

TEST(a_missing_event_lets_later_work_overtake) {
    assert_int_equal(word_after_two_queues(true), 7);
    assert_int_equal(word_after_two_queues(false), 8);
}

TEST(device_memory_is_poisoned_also_when_it_is_reused) {
    open_check(1);
    for (int use = 0; use < 2; use++) {
        void *memory = NULL;
        float read = 0;
        assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, sizeof read, &memory));
        assert_ok(weft_copy(test_queue, &read, memory, sizeof read));
        assert_ok(weft_fill(test_queue, memory, 0, sizeof read));
        assert_ok(weft_free(test_queue, memory));
        assert_ok(weft_queue_wait(test_queue));
        assert_true(__builtin_isnan(read));
    }
    close_check();
}

/* A write to a pipe fails where a plain read would end the program. */
static bool host_can_read(const void *address) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const bool was_read = write(ends[1], address, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return was_read;
}

TEST(the_host_cannot_touch_device_memory) {
    open_check(1);
    void *memory = device_zeros(1);
    assert_ok(weft_queue_wait(test_queue));
    assert_false(host_can_read(memory));
    assert_true(host_can_read(arguments.words));
    assert_ok(weft_free(test_queue, memory));
    close_check();
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(an_index_outside_a_view_is_reported),
                    cmocka_unit_test(leaving_a_lane_loop_is_reported),
                    cmocka_unit_test(nested_lane_loops_are_reported),
                    cmocka_unit_test(a_barrier_that_not_all_lanes_reach_is_reported),
                    cmocka_unit_test(a_write_past_shared_memory_shows_in_its_margin),
                    cmocka_unit_test(a_pointer_that_was_left_out_is_reported),
                    cmocka_unit_test(other_faults_of_the_processor_are_reported),
                    cmocka_unit_test(the_programs_own_faults_reach_its_handler),
                    cmocka_unit_test(block_scope_on_an_address_of_several_blocks_is_reported),
                    cmocka_unit_test(grid_scope_on_an_address_of_unordered_launches_is_reported),
                    cmocka_unit_test(a_host_pointer_is_refused),
                    cmocka_unit_test(a_missing_barrier_gives_a_wrong_result),
                    cmocka_unit_test(code_that_takes_lanes_for_one_thread_gives_a_wrong_result),
                    cmocka_unit_test(shared_memory_starts_poisoned),
                    cmocka_unit_test(a_seed_fixes_the_order_of_lanes),
                    cmocka_unit_test(a_seed_that_is_no_number_is_refused),
                    cmocka_unit_test(a_missing_wait_gives_a_stale_result),
                    cmocka_unit_test(a_missing_event_lets_later_work_overtake),
                    cmocka_unit_test(device_memory_is_poisoned_also_when_it_is_reused),
                    cmocka_unit_test(the_host_cannot_touch_device_memory))
