/* How the threads device shares work out. Its kernels here are plain functions, which may block. */
#include "events/helpers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

typedef struct tally {
    _Atomic uint64_t arrived, finished;
} tally;

typedef struct plain_kernel {
    weft_kernel kernel;
    weft_kernel_cache cache;
    weft_image image;
} plain_kernel;

static void launch_plain(weft_queue *queue, plain_kernel *plain, weft_cpu_entry *entry, uint64_t blocks,
                         tally *tally) {
    if (!plain->image.entry) {
        plain->image = (weft_image){.target = WEFT_IMAGE_THREADS, .entry = entry};
        plain->kernel = (weft_kernel){.version = WEFT_KERNEL_VERSION,
                                      .lanes = 32,
                                      .name = "plain",
                                      .file = __FILE__,
                                      .argument_bytes = sizeof(void *),
                                      .images = &plain->image,
                                      .image_count = 1,
                                      .cache = &plain->cache};
    }
    assert_ok(weft_launch(queue, &plain->kernel, weft_blocks(blocks), &tally, sizeof(void *)));
}

static uint64_t worker_count(void) {
    weft_device_info info = {.size = sizeof info};
    assert_ok(weft_device_describe(test_device, &info));
    return info.compute_units;
}

static void meet(const void *arguments, const weft_cpu_launch *launch, uint64_t first, uint64_t end) {
    tally *tally = *(struct tally *const *)arguments;
    tally->arrived++;
    while (tally->arrived < launch->block_count)
        sleep_milliseconds(1);
    tally->finished += end - first;
}

TEST(every_worker_takes_part_whether_or_not_the_host_waits) {
    static plain_kernel kernel;
    for (int round = 0; round < 6; round++) {
        tally tally = {0};
        launch_plain(test_queue, &kernel, meet, worker_count(), &tally);
        while (round % 2 && tally.finished < worker_count())
            sleep_milliseconds(1);
        assert_ok(weft_queue_wait(test_queue));
        assert_int_equal(tally.finished, worker_count());
        sleep_milliseconds(round < 3 ? 0 : 10);
    }
}

static void stall_first_block(const void *arguments, const weft_cpu_launch *launch, uint64_t first,
                              uint64_t end) {
    tally *tally = *(struct tally *const *)arguments;
    tally->finished += end - first;
    while (first == 0 && tally->finished < launch->block_count)
        sleep_milliseconds(1);
}

TEST(the_share_of_a_stalled_worker_is_taken_over) {
    if (worker_count() < 2)
        skip_test("there is only one worker");
    static plain_kernel kernel;
    tally tally = {0};
    launch_plain(test_queue, &kernel, stall_first_block, 1000, &tally);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(tally.finished, 1000);
}

static void count_blocks(const void *arguments, const weft_cpu_launch *launch, uint64_t first, uint64_t end) {
    (void)launch;
    tally *tally = *(struct tally *const *)arguments;
    tally->finished += end - first;
    tally->arrived += end * end - first * first;
}

TEST(any_number_of_blocks_is_covered_exactly) {
    static plain_kernel kernel;
    static const uint64_t counts[] = {1, 2, 3, 5, 65535, 65536, (1ULL << 32) + 5, UINT64_MAX};
    for (size_t i = 0; i < 4000; i++) {
        const uint64_t count = counts[i % 8];
        tally tally = {0};
        launch_plain(test_queue, &kernel, count_blocks, count, &tally);
        assert_ok(weft_queue_wait(test_queue));
        assert_true(tally.finished == count && tally.arrived == count * count);
    }
}

static void *spin_for_event(void *event) {
    weft_event_wait(event);
    return NULL;
}

TEST(spinning_waiters_in_every_slot_do_not_starve_other_queues) {
    enum { MOST_WAITERS = 8 };
    static plain_kernel kernel;
    weft_queue *held = new_queue(), *other = new_queue();
    weft_event *event = NULL;
    weft_event_options options = {sizeof options, .wait = WEFT_WAIT_SPIN};
    assert_ok(weft_event_create(test_device, &options, &event));
    gate gate;
    gate_shut(&gate, held);
    assert_ok(weft_event_record(held, event));
    pthread_t threads[MOST_WAITERS];
    for (size_t i = 0; i < MOST_WAITERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, spin_for_event, event), 0);
    sleep_milliseconds(10);
    tally tally = {0};
    launch_plain(other, &kernel, count_blocks, 100, &tally);
    while (!is_idle(other))
        sleep_milliseconds(1);
    assert_int_equal(tally.finished, 100);
    gate_open(&gate);
    for (size_t i = 0; i < MOST_WAITERS; i++)
        pthread_join(threads[i], NULL);
    weft_event_destroy(event);
    weft_queue_destroy(held);
    weft_queue_destroy(other);
}

static double process_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

TEST(an_idle_pool_uses_no_processor) {
    uint32_t *words = new_words(1000);
    assert_ok(WEFT_LAUNCH(test_queue, mark_blocks, weft_blocks(1000), .words = words));
    assert_ok(weft_queue_wait(test_queue));
    const double before = process_seconds();
    sleep_milliseconds(400);
    /* Some systems count in ticks of 10 ms. One spinning worker would use ten times this. */
    assert_true(process_seconds() - before < 0.04);
    free_words(words);
}

enum { CALLERS = 12, CHAINS = 40, STAGES = 4, WORDS = 700 };

static weft_status run_chains(weft_queue *queue, uint32_t *words) {
    for (int chain = 0; chain < CHAINS; chain++) {
        for (int stage = 0; stage < STAGES; stage++)
            WEFT_TRY(WEFT_LAUNCH(queue, mark_items, weft_cover(WORDS - 100 * stage), .words = words,
                                 .count = WORDS));
        WEFT_TRY(weft_queue_wait(queue));
    }
    return WEFT_OK;
}

static void *call(void *words) {
    weft_queue *queue = NULL;
    if (weft_queue_create(test_device, NULL, &queue) == WEFT_OK)
        run_chains(queue, words);
    weft_queue_destroy(queue);
    return NULL;
}

TEST(more_callers_than_workers_all_finish) {
    uint32_t *words = new_words(CALLERS * WORDS);
    pthread_t threads[CALLERS];
    for (size_t i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, call, words + i * WORDS), 0);
    for (size_t i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < CALLERS * WORDS; i++)
        assert_int_equal(words[i], CHAINS * STAGES);
    free_words(words);
}

TEST_MAIN(cmocka_unit_test(every_worker_takes_part_whether_or_not_the_host_waits),
          cmocka_unit_test(the_share_of_a_stalled_worker_is_taken_over),
          cmocka_unit_test(any_number_of_blocks_is_covered_exactly),
          cmocka_unit_test(spinning_waiters_in_every_slot_do_not_starve_other_queues),
          cmocka_unit_test(an_idle_pool_uses_no_processor),
          cmocka_unit_test(more_callers_than_workers_all_finish))
