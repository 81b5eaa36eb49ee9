/* Moves test data to and from the device under test. */
#ifndef WEFT_TESTS_SCOPES_TRANSFER_H
#define WEFT_TESTS_SCOPES_TRANSFER_H

#include "harness/test.h"
#include <weft/weft.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED true
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IS_SANITIZED true
#endif
#endif
#ifndef IS_SANITIZED
#define IS_SANITIZED false
#endif

/* Lanes past the end of a loop must write nothing, so a margin follows each allocation. */
enum { MARGIN_BYTES = 1024, MARGIN_BYTE = 0xA5 };

static inline void *zeros_in(weft_memory_kind kind, size_t bytes) {
    void *memory = NULL;
    assert_ok(weft_allocate(test_queue, kind, bytes + MARGIN_BYTES, &memory));
    assert_ok(weft_fill(test_queue, memory, 0, bytes));
    assert_ok(weft_fill(test_queue, (char *)memory + bytes, MARGIN_BYTE, MARGIN_BYTES));
    return memory;
}

static inline void *device_zeros(size_t bytes) {
    return zeros_in(WEFT_MEMORY_DEVICE, bytes);
}

static inline void *device_copy_of(const void *host, size_t bytes) {
    void *memory = device_zeros(bytes);
    assert_ok(weft_copy(test_queue, memory, host, bytes));
    assert_ok(weft_queue_wait(test_queue));
    return memory;
}

/* Copies the memory back, checks its margin and frees it. */
static inline void take_back(void *host, void *memory, size_t bytes) {
    unsigned char margin[MARGIN_BYTES];
    assert_ok(weft_copy(test_queue, host, memory, bytes));
    assert_ok(weft_copy(test_queue, margin, (char *)memory + bytes, sizeof margin));
    assert_ok(weft_free(test_queue, memory));
    assert_ok(weft_queue_wait(test_queue));
    for (size_t i = 0; i < sizeof margin; i++)
        assert_int_equal(margin[i], MARGIN_BYTE);
}

static inline uint64_t next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return *state ^ *state >> 29;
}

#endif
