/* How the threads device shares work out. Its kernels here are plain functions, which may block. */
#include "events/helpers.h"

#include "backends/cpu/workers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

typedef struct tally {
    _Atomic uint64_t arrived, finished;
} tally;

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

TEST(the_part_of_a_stalled_worker_is_taken_over) {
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

/* A long kernel, which hurries to its end once `arrived` is set. Its blocks count themselves until then. */
static void dawdle(const void *arguments, const weft_cpu_launch *launch, uint64_t first, uint64_t end) {
    (void)launch;
    tally *tally = *(struct tally *const *)arguments;
    for (uint64_t block = first; block < end && !tally->arrived; block++, tally->finished++)
        sleep_milliseconds(1);
}

static void *wait_for_queue(void *queue) {
    weft_queue_wait(queue);
    return NULL;
}

TEST(a_short_kernel_does_not_wait_for_a_long_one_of_another_queue) {
    enum { LONG_BLOCKS = 4000 };
    static plain_kernel long_kernel, short_kernel;
    weft_queue *busy = new_queue(), *other = new_queue();
    for (uint64_t caller_count = 0; caller_count <= worker_count(); caller_count += worker_count()) {
        tally progress = {0};
        launch_plain(busy, &long_kernel, dawdle, LONG_BLOCKS, &progress);
        pthread_t callers[caller_count + 1];
        for (uint64_t i = 0; i < caller_count; i++)
            assert_int_equal(pthread_create(&callers[i], NULL, wait_for_queue, busy), 0);
        while (progress.finished < 2 * worker_count())
            sleep_milliseconds(1);
        /* It sets `arrived`. Nobody waits for it, so only a worker can run it. */
        launch_plain(other, &short_kernel, meet, 1, &progress);
        while (!is_idle(other) || !is_idle(busy))
            sleep_milliseconds(1);
        for (uint64_t i = 0; i < caller_count; i++)
            pthread_join(callers[i], NULL);
        assert_in_range(progress.finished, 0, LONG_BLOCKS / 2);
    }
    weft_queue_destroy(busy);
    weft_queue_destroy(other);
}

/* Each queue's one block waits for all the others, so each needs a worker, whichever of them were awake. */
static void meet_other_queues(const void *arguments, const weft_cpu_launch *launch, uint64_t first,
                              uint64_t end) {
    (void)launch;
    meet(arguments, &(weft_cpu_launch){.block_count = worker_count()}, first, end);
}

TEST(a_sleeping_worker_is_woken_when_those_awake_have_taken_other_work) {
    enum { MOST_QUEUES = 16 };
    if (worker_count() > MOST_QUEUES)
        skip_test("there are more than %d workers", MOST_QUEUES);
    static plain_kernel meeting, counting;
    weft_queue *queues[MOST_QUEUES];
    for (uint64_t i = 0; i < worker_count(); i++)
        queues[i] = new_queue();
    for (int round = 0; round < 50; round++) {
        tally warm_up = {0}, tally = {0};
        sleep_milliseconds(2);
        launch_plain(test_queue, &counting, count_blocks, 1, &warm_up);
        while (!is_idle(test_queue))
            sched_yield();
        for (uint64_t i = 0; i < worker_count(); i++)
            launch_plain(queues[i], &meeting, meet_other_queues, 1, &tally);
        for (uint64_t i = 0; i < worker_count(); i++)
            while (!is_idle(queues[i]))
                sleep_milliseconds(1);
        assert_int_equal(tally.finished, worker_count());
    }
    for (uint64_t i = 0; i < worker_count(); i++)
        weft_queue_destroy(queues[i]);
}

static size_t count_listed_jobs(void) {
    size_t count = 0;
    const weft_task_queue *tasks = test_queue->state;
    for (const weft_cpu_job *job = tasks->run_list->first; job; job = job->next_listed)
        count++;
    return count;
}

TEST(workers_stop_looking_at_queues_that_are_idle_or_destroyed) {
    enum { QUEUES = 500 };
    static plain_kernel kernel;
    static weft_queue *queues[QUEUES];
    tally tally = {0};
    for (size_t i = 0; i < QUEUES; i++) {
        queues[i] = new_queue();
        launch_plain(queues[i], &kernel, count_blocks, 1, &tally);
        assert_ok(weft_queue_wait(queues[i]));
    }
    for (size_t i = 0; i < QUEUES; i += 2)
        weft_queue_destroy(queues[i]);
    launch_plain(test_queue, &kernel, count_blocks, 1, &tally);
    while (!is_idle(test_queue))
        sleep_milliseconds(1);
    for (int naps = 0; naps < 1000 && count_listed_jobs() > QUEUES / 10; naps++)
        sleep_milliseconds(10);
    assert_in_range(count_listed_jobs(), 0, QUEUES / 10);
    for (size_t i = 1; i < QUEUES; i += 2)
        weft_queue_destroy(queues[i]);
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
          cmocka_unit_test(the_part_of_a_stalled_worker_is_taken_over),
          cmocka_unit_test(any_number_of_blocks_is_covered_exactly),
          cmocka_unit_test(spinning_waiters_in_every_slot_do_not_starve_other_queues),
          cmocka_unit_test(a_short_kernel_does_not_wait_for_a_long_one_of_another_queue),
          cmocka_unit_test(a_sleeping_worker_is_woken_when_those_awake_have_taken_other_work),
          cmocka_unit_test(workers_stop_looking_at_queues_that_are_idle_or_destroyed),
          cmocka_unit_test(an_idle_pool_uses_no_processor),
          cmocka_unit_test(more_callers_than_workers_all_finish))
