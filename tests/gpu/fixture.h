/* What the tests of GPU back ends share. */
#ifndef WEFT_TESTS_GPU_FIXTURE_H
#define WEFT_TESTS_GPU_FIXTURE_H

#include "harness/test.h"
#include "kernels.h"

#include <semaphore.h>
#include <weft/memory.h>
#include <weft/weft.h>

static inline uint32_t *allocate_words(weft_memory_kind kind, size_t count) {
    void *words = NULL;
    assert_ok(weft_allocate(test_queue, kind, count * sizeof(uint32_t), &words));
    return words;
}

static inline weft_status add_to(weft_queue *queue, uint32_t *values, size_t count, uint32_t amount) {
    return WEFT_LAUNCH(queue, add, weft_cover(count), .values = values, .count = count, .amount = amount);
}

static inline uint32_t read_word(weft_queue *queue, const uint32_t *word) {
    uint32_t value = 0;
    assert_ok(weft_copy(queue, &value, word, sizeof value));
    assert_ok(weft_queue_wait(queue));
    return value;
}

/* Fails the test unless the device can still allocate, fill, launch and copy. */
static inline void assert_device_works(void) {
    uint32_t *word = allocate_words(WEFT_MEMORY_DEVICE, 1);
    assert_ok(weft_fill(test_queue, word, 0, sizeof *word));
    assert_ok(add_to(test_queue, word, 1, 7));
    assert_int_equal(read_word(test_queue, word), 7);
    assert_ok(weft_free(test_queue, word));
}

/* Host functions: the first holds a queue until the semaphore is posted. */
static inline void await_semaphore(void *semaphore) {
    while (sem_wait(semaphore) != 0)
        continue;
}

static inline void post_semaphore(void *semaphore) {
    sem_post(semaphore);
}

static inline void count_call(void *counter) {
    ++*(uint32_t *)counter;
}

#endif
