#include "core/heap.h"

#include "core/error.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Beyond any address space. Sanitizers abort on such a request where libc would refuse it. */
#define MAX_BYTES (SIZE_MAX > UINT32_MAX ? (size_t)(UINT64_C(1) << 47) : SIZE_MAX / 2)

static _Atomic uint64_t total_count, attempts_until_failure;
static _Atomic int64_t live_count;
static _Atomic bool is_lasting;

void weft_inject_failure(uint64_t nth) {
    atomic_store(&is_lasting, false);
    atomic_store(&attempts_until_failure, nth);
}

void weft_inject_shortage(uint64_t nth) {
    atomic_store(&attempts_until_failure, nth);
    atomic_store(&is_lasting, nth != 0);
}

bool weft_injection_is_pending(void) {
    return atomic_load(&attempts_until_failure) != 0;
}

bool weft_injection_strikes(void) {
    uint64_t left = atomic_load_explicit(&attempts_until_failure, memory_order_relaxed);
    while (left && !atomic_compare_exchange_weak(&attempts_until_failure, &left, left - 1)) {
    }
    return left == 1 || (left == 0 && atomic_load_explicit(&is_lasting, memory_order_relaxed));
}

uint64_t weft_heap_total_count(void) {
    return atomic_load(&total_count);
}

int64_t weft_heap_live_count(void) {
    return atomic_load(&live_count);
}

static bool may_try(size_t bytes) {
    return bytes < MAX_BYTES && !weft_injection_strikes();
}

static size_t saturating_product(size_t count, size_t element_bytes) {
    size_t bytes = 0;
    return __builtin_mul_overflow(count, element_bytes, &bytes) ? SIZE_MAX : bytes;
}

static void *account(void *pointer, size_t bytes, bool is_new) {
    if (!pointer) {
        weft_error_set("out of host memory: cannot allocate %zu bytes", bytes);
        return NULL;
    }
    atomic_fetch_add_explicit(&total_count, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&live_count, is_new, memory_order_relaxed);
    return pointer;
}

void *weft_heap_allocate(size_t bytes) {
    return account(may_try(bytes) ? calloc(1, bytes ? bytes : 1) : NULL, bytes, true);
}

void *weft_heap_allocate_array(size_t count, size_t element_bytes) {
    return weft_heap_allocate(saturating_product(count, element_bytes));
}

void *weft_heap_allocate_aligned(size_t bytes, size_t alignment) {
    void *pointer = NULL;
    if (alignment < sizeof(void *))
        alignment = sizeof(void *);
    if (alignment >= MAX_BYTES || !may_try(bytes) || posix_memalign(&pointer, alignment, bytes ? bytes : 1))
        pointer = NULL;
    return account(pointer, bytes, true);
}

void *weft_heap_allocate_lines(size_t bytes) {
    if (bytes < MAX_BYTES)
        bytes = (bytes + WEFT_LINE_PAIR - 1) / WEFT_LINE_PAIR * WEFT_LINE_PAIR;
    void *pointer = weft_heap_allocate_aligned(bytes, WEFT_LINE_PAIR);
    return pointer ? memset(pointer, 0, bytes) : NULL;
}

void *weft_heap_resize(void *pointer, size_t count, size_t element_bytes) {
    size_t bytes = saturating_product(count, element_bytes);
    bool is_new = pointer == NULL;
    return account(may_try(bytes) ? realloc(pointer, bytes ? bytes : 1) : NULL, bytes, is_new);
}

void weft_heap_free(void *pointer) {
    if (!pointer)
        return;
    atomic_fetch_sub_explicit(&live_count, 1, memory_order_relaxed);
    free(pointer);
}
