/*
 * A call does not wait for work that is not its own. Each test holds one queue up at a gate, which ends the
 * program if it is never opened, and opens it only after the call in question has returned.
 */
#include "events/helpers.h"

#include "core/backend.h"

#include <pthread.h>
#include <weft/algorithms.h>

/* A thread that queues commands behind a gate until the queue is full, and then waits for room. */
typedef struct producer {
    weft_queue *queue;
    weft_event *event; /* to record, or else it launches */
    gate gate;
    pthread_t thread;
    _Atomic uint32_t count;
    _Atomic bool is_stopping;
} producer;

enum { MOST_COMMANDS = 20000, BLOCK_BYTES = 4096 };

static void *produce(void *context) {
    producer *self = context;
    weft_status status = WEFT_OK;
    for (; status == WEFT_OK && self->count < MOST_COMMANDS && !self->is_stopping; self->count++)
        status = self->event ? weft_event_record(self->queue, self->event)
                             : WEFT_LAUNCH(self->queue, insist_on_even, weft_blocks(1), .value = 0);
    return NULL;
}

/* On an unordered queue the barrier puts all subqueues behind the gate. */
static void hold_up(producer *self) {
    /* A driver may wait for the device to load a kernel, so that is done first. */
    assert_ok(WEFT_LAUNCH(self->queue, insist_on_even, weft_blocks(1), .value = 0));
    gate_shut(&self->gate, self->queue);
    assert_ok(weft_queue_barrier(self->queue, NULL, 0, NULL));
}

static void fill_up(producer *self) {
    assert_int_equal(pthread_create(&self->thread, NULL, produce, self), 0);
    for (uint32_t seen = 0; seen == 0 || seen != self->count; sleep_milliseconds(50))
        seen = self->count;
}

static void finish(producer *self) {
    self->is_stopping = true;
    gate_open(&self->gate);
    pthread_join(self->thread, NULL);
    weft_queue_destroy(self->queue);
}

static void skip_unless_queues_are_independent(void) {
    skip_if_synchronous();
    if (test_device_is("check"))
        skip_test("check runs the work of all queues on one thread");
}

TEST(an_event_can_be_asked_about_while_its_record_waits_for_a_full_queue) {
    skip_unless_queues_are_independent();
    producer full = {.queue = new_queue(), .event = new_timed_event()};
    hold_up(&full);
    fill_up(&full);
    assert_false(is_complete(full.event));
    assert_fails(weft_event_wait_for(full.event, 0.01), WEFT_ERROR_TIMEOUT, "not complete");
    finish(&full);
    weft_event_destroy(full.event);
}

static void work_beside_full_queue(weft_queue *queue) {
    producer full = {.queue = queue};
    uint32_t *word = new_words(1);
    weft_resource *pool = NULL;
    void *pending = NULL, *spare = NULL, *block = NULL;
    /* A driver may wait for the device to allocate, so the pool's upstream has both blocks ready. */
    assert_ok(weft_pool_create(weft_default_pool(test_device, WEFT_MEMORY_DEVICE), NULL, &pool));
    assert_ok(weft_resource_allocate(queue, pool, BLOCK_BYTES, NULL, &pending));
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, BLOCK_BYTES, &spare));
    assert_ok(weft_free(test_queue, spare));
    assert_ok(weft_queue_wait(test_queue));
    hold_up(&full);
    assert_ok(weft_resource_free(queue, pool, pending));
    fill_up(&full);

    assert_ok(weft_resource_allocate(test_queue, pool, BLOCK_BYTES, NULL, &block));
    assert_ptr_not_equal(block, pending);
    assert_ok(weft_resource_free(test_queue, pool, block));
    assert_ok(weft_resource_trim(pool, 0));
    assert_false(is_idle(queue));
    add(test_queue, word, 1);
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*word, 1);

    finish(&full);
    weft_resource_destroy(pool);
    free_words(word);
}

TEST(a_full_queue_holds_up_neither_a_pool_nor_another_queue) {
    skip_unless_queues_are_independent();
    work_beside_full_queue(new_queue());
}

TEST(nor_does_a_full_unordered_queue) {
    skip_unless_queues_are_independent();
    work_beside_full_queue(new_unordered_queue());
}

TEST(a_full_pool_takes_the_first_block_that_becomes_free) {
    skip_unless_queues_are_independent();
    weft_queue *held = new_queue(), *slow = new_queue();
    uint32_t *word = new_words(1);
    weft_resource *pool = NULL;
    const weft_pool_options options = {sizeof options, .max_bytes = 2 * BLOCK_BYTES};
    assert_ok(weft_pool_create(weft_driver_resource(test_device, WEFT_MEMORY_DEVICE), &options, &pool));
    void *older = NULL, *newer = NULL, *block = NULL;
    assert_ok(weft_resource_allocate(held, pool, BLOCK_BYTES, NULL, &older));
    assert_ok(weft_resource_allocate(slow, pool, BLOCK_BYTES, NULL, &newer));
    gate gate;
    gate_shut(&gate, held);
    assert_ok(weft_resource_free(held, pool, older));
    for (int i = 0; i < 10; i++)
        add_slowly(slow, word, 1);
    assert_ok(weft_resource_free(slow, pool, newer));

    assert_ok(weft_resource_allocate(NULL, pool, BLOCK_BYTES, NULL, &block));
    assert_ptr_equal(block, newer);
    assert_int_equal(*word, 10);

    gate_open(&gate);
    weft_queue_destroy(held);
    weft_queue_destroy(slow);
    weft_resource_destroy(pool);
    free_words(word);
}

static const weft_backend *real_backend;
static sem_t has_started, may_finish;

/* Stands for a driver that takes long to compile mark_blocks. */
static weft_status prepare_slowly(weft_device *device, weft_program *program) {
    if (program->kernel == &mark_blocks_kernel) {
        sem_post(&has_started);
        sem_wait(&may_finish);
    }
    return real_backend->prepare(device, program);
}

static void *launch_mark_blocks(void *word) {
    weft_queue *queue = NULL;
    if (weft_queue_create(test_device, NULL, &queue) == WEFT_OK)
        (void)WEFT_LAUNCH(queue, mark_blocks, weft_blocks(1), .words = word);
    weft_queue_destroy(queue);
    return NULL;
}

TEST(a_first_launch_does_not_wait_while_another_kernel_is_compiled) {
    uint32_t *words = new_words(3);
    static weft_backend slow_backend;
    real_backend = test_device->backend;
    slow_backend = *real_backend;
    slow_backend.prepare = prepare_slowly;
    sem_init(&has_started, 0, 0);
    sem_init(&may_finish, 0, 0);
    test_device->backend = &slow_backend;
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, launch_mark_blocks, &words[i]), 0);
    sem_wait(&has_started);

    assert_ok(WEFT_LAUNCH(test_queue, mark_items, weft_cover(1), .words = &words[2], .count = 1));
    assert_ok(weft_queue_wait(test_queue));

    /* Once is enough for both threads, since the kernel is prepared only once. */
    sem_post(&may_finish);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    test_device->backend = real_backend;
    assert_memory_equal(words, ((uint32_t[]){1, 1, 1}), 3 * sizeof *words);
    free_words(words);
}

TEST_MAIN(cmocka_unit_test(an_event_can_be_asked_about_while_its_record_waits_for_a_full_queue),
          cmocka_unit_test(a_full_queue_holds_up_neither_a_pool_nor_another_queue),
          cmocka_unit_test(nor_does_a_full_unordered_queue),
          cmocka_unit_test(a_full_pool_takes_the_first_block_that_becomes_free),
          cmocka_unit_test(a_first_launch_does_not_wait_while_another_kernel_is_compiled))
