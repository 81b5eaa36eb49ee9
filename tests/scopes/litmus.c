/*
 * A forbidden outcome always fails. Its absence counts only if the two sides ran in step, and a control must
 * then show the reordering. On a machine too busy to run the sides at the same time, both are skipped.
 */
#include "litmus.h"
#include "transfer.h"

static const char *const rival_names[] = {"two lanes", "two blocks", "two launches", "device and host"};

typedef struct score {
    uint64_t bouts, in_step, reordered;
} score;

/* A poll takes about a nanosecond on a CPU, and half a microsecond on a GPU. */
enum {
    CPU_PATIENCE = IS_SANITIZED ? 1 << 17 : 1 << 22,
    GPU_PATIENCE = 1 << 17,
    HOST_PATIENCE_WITH_GPU = 1 << 26,
    FEW_BOUTS = 4000
};

/* The bouts in step that make a fair trial of a control, and the fewest for which an order counts as shown.
 */
enum { FAIR_TRIAL = 100000, LEAST_IN_STEP = 1000, MOST_CONTROL_MATCHES = 40, ORDERED_MATCHES = 3 };

static bool is_on_gpu(void) {
    weft_device_info info = {.size = sizeof info};
    assert_ok(weft_device_describe(test_device, &info));
    return info.is_gpu;
}

/* The host's side is the same kernel, on the serial device. */
static void launch_second_side(litmus_arguments match) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    assert_ok(weft_device_open(match.rivals == DEVICE_AND_HOST ? "serial" : test_device_name, &device));
    assert_ok(weft_queue_create(device, NULL, &queue));
    assert_ok(weft_launch(test_queue, &litmus_kernel, weft_blocks(1), &match, sizeof match));
    match.side = 1;
    if (match.rivals == DEVICE_AND_HOST && is_on_gpu())
        match.patience = HOST_PATIENCE_WITH_GPU;
    assert_ok(weft_launch(queue, &litmus_kernel, weft_blocks(1), &match, sizeof match));
    assert_ok(weft_queue_wait(queue));
    weft_queue_destroy(queue);
    weft_device_close(device);
}

static void add_outcomes(score *total, const arena *ring, litmus_arguments match) {
    for (uint32_t bout = 0; bout < match.bouts; bout++) {
        const uint32_t first = ring->outcomes[0][bout], second = ring->outcomes[1][bout];
        assert_true(first >= READ_ZERO && second >= READ_ZERO);
        total->reordered += match.pattern == STORE_BUFFERING ? first == READ_ZERO && second == READ_ZERO
                                                             : second == READ_FLAG_WITHOUT_DATA;
    }
    total->bouts += match.bouts;
    total->in_step +=
        ring->bouts_in_step[0] < ring->bouts_in_step[1] ? ring->bouts_in_step[0] : ring->bouts_in_step[1];
}

static void play_match(score *total, enum pattern pattern, enum means means, enum rivals rivals) {
    static arena result;
    void *ring = zeros_in(rivals == DEVICE_AND_HOST ? WEFT_MEMORY_PINNED : WEFT_MEMORY_DEVICE, sizeof result);
    assert_ok(weft_queue_wait(test_queue));
    const litmus_arguments match = {.ring = ring,
                                    .pattern = pattern,
                                    .means = means,
                                    .rivals = rivals,
                                    .bouts = is_on_gpu() || IS_SANITIZED ? FEW_BOUTS : MOST_BOUTS,
                                    .patience = is_on_gpu() ? GPU_PATIENCE : CPU_PATIENCE};
    if (rivals == TWO_LANES || rivals == TWO_BLOCKS)
        assert_ok(weft_launch(test_queue, &litmus_kernel, weft_blocks(rivals == TWO_BLOCKS ? 2 : 1), &match,
                              sizeof match));
    else
        launch_second_side(match);
    take_back(&result, ring, sizeof result);
    add_outcomes(total, &result, match);
}

static void print_score(const char *label, enum rivals rivals, score total) {
    print_message("%s, %s: %lu bouts, %lu in step, %lu reordered\n", rival_names[rivals], label, total.bouts,
                  total.in_step, total.reordered);
}

static void expect_order(enum pattern pattern, enum rivals rivals) {
    if (rivals == TWO_LANES && !is_on_gpu())
        skip_test("on a CPU the lanes of a block run one after the other");
    bool has_overlapped = true;
    for (enum means means = BY_FENCES; means < UNORDERED; means++) {
        score total = {0};
        for (int i = 0; i < ORDERED_MATCHES; i++)
            play_match(&total, pattern, means, rivals);
        print_score(means == BY_FENCES ? "fences" : "orders", rivals, total);
        assert_int_equal(total.reordered, 0);
        has_overlapped &= total.in_step >= LEAST_IN_STEP;
    }
    if (!has_overlapped)
        skip_test("the two sides seldom ran at the same time");
}

/* An H100 seldom lets a relaxed load pass a store, but at block scope the load may come from a stale cache.
 */
static void expect_reordering(enum pattern pattern, enum rivals rivals) {
    const enum means means = pattern == STORE_BUFFERING && is_on_gpu() ? TOO_NARROW : UNORDERED;
    score total = {0};
    for (int i = 0; i < MOST_CONTROL_MATCHES && total.reordered == 0; i++)
        play_match(&total, pattern, i % 2 ? UNORDERED : means, rivals);
    print_score("control", rivals, total);
    if (total.reordered == 0 && total.in_step < FAIR_TRIAL)
        skip_test("the two sides seldom ran at the same time");
    assert_int_not_equal(total.reordered, 0);
}

static void expect_store_buffering(enum rivals rivals) {
    if (IS_SANITIZED && !is_on_gpu())
        skip_test("a sanitizer's code between the store and the load hides the reordering");
    expect_reordering(STORE_BUFFERING, rivals);
}

static void expect_stale_message(enum rivals rivals) {
    if (!is_on_gpu())
        skip_test("x86 keeps stores in order, and loads too, with no fence");
    expect_reordering(MESSAGE_PASSING, rivals);
}

/* A test for each pair of rivals, so that one pair which never overlaps does not hide behind the others. */
#define ORDER_TESTS(between, rivals)                             \
    TEST(a_message_is_never_behind_its_flag_between_##between) { \
        expect_order(MESSAGE_PASSING, rivals);                   \
    }                                                            \
    TEST(two_stores_are_never_both_missed_between_##between) {   \
        expect_order(STORE_BUFFERING, rivals);                   \
    }

ORDER_TESTS(lanes, TWO_LANES)
ORDER_TESTS(blocks, TWO_BLOCKS)
ORDER_TESTS(launches, TWO_LAUNCHES)
ORDER_TESTS(device_and_host, DEVICE_AND_HOST)

TEST(unordered_blocks_miss_both_stores) {
    expect_store_buffering(TWO_BLOCKS);
}

TEST(unordered_launches_miss_both_stores) {
    expect_store_buffering(TWO_LAUNCHES);
}

TEST(an_unordered_device_and_host_miss_both_stores) {
    expect_store_buffering(DEVICE_AND_HOST);
}

TEST(unordered_blocks_read_a_stale_message) {
    expect_stale_message(TWO_BLOCKS);
}

TEST(unordered_launches_read_a_stale_message) {
    expect_stale_message(TWO_LAUNCHES);
}

TEST_MAIN(cmocka_unit_test(a_message_is_never_behind_its_flag_between_lanes),
          cmocka_unit_test(two_stores_are_never_both_missed_between_lanes),
          cmocka_unit_test(a_message_is_never_behind_its_flag_between_blocks),
          cmocka_unit_test(two_stores_are_never_both_missed_between_blocks),
          cmocka_unit_test(a_message_is_never_behind_its_flag_between_launches),
          cmocka_unit_test(two_stores_are_never_both_missed_between_launches),
          cmocka_unit_test(a_message_is_never_behind_its_flag_between_device_and_host),
          cmocka_unit_test(two_stores_are_never_both_missed_between_device_and_host),
          cmocka_unit_test(unordered_blocks_miss_both_stores),
          cmocka_unit_test(unordered_launches_miss_both_stores),
          cmocka_unit_test(an_unordered_device_and_host_miss_both_stores),
          cmocka_unit_test(unordered_blocks_read_a_stale_message),
          cmocka_unit_test(unordered_launches_read_a_stale_message))
