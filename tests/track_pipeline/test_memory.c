/* Once a stream has met its largest event, an event takes no memory from anyone. */
#include "fixture.h"

#include <errno.h>
#include <stdatomic.h>

static atomic_ulong heap_calls;

/* Sanitizers bring an allocator of their own, and other C libraries do not offer theirs under a second name.
 */
#if defined(__GLIBC__) && !defined(SANITIZED)
enum { COUNTS_HEAP_CALLS = true };

/* NOLINTBEGIN: these are the C library's names */
#define COUNT_CALLS(name, parameters, original, arguments)         \
    void *original parameters;                                     \
    __attribute__((visibility("default"))) void *name parameters { \
        heap_calls++;                                              \
        return original arguments;                                 \
    }
COUNT_CALLS(malloc, (size_t bytes), __libc_malloc, (bytes))
COUNT_CALLS(calloc, (size_t count, size_t bytes), __libc_calloc, (count, bytes))
COUNT_CALLS(realloc, (void *memory, size_t bytes), __libc_realloc, (memory, bytes))
COUNT_CALLS(aligned_alloc, (size_t alignment, size_t bytes), __libc_memalign, (alignment, bytes))

__attribute__((visibility("default"))) int posix_memalign(void **memory, size_t alignment, size_t bytes) {
    *memory = aligned_alloc(alignment, bytes);
    return *memory ? 0 : ENOMEM;
}
/* NOLINTEND */
#else
enum { COUNTS_HEAP_CALLS = false };
#endif

static void run_events(fixture *test, int count) {
    for (int event = 0; event < count; event++) {
        test->event.cell_count = test->event.hit_count = 0;
        test->random = 1 + (uint64_t)event % 3;
        fixture_add_particles(test, 50 + 30 * (event % 3), 0, 0.3);
        size_t seed_count = 0;
        assert_ok(track_input_set(test->input, &test->event));
        assert_ok(track_stream_submit(test->stream, test->input, true));
        assert_ok(track_stream_finish(test->stream, &seed_count));
        assert_true(seed_count > 0);
    }
}

TEST(after_warming_up_an_event_allocates_nothing) {
    fixture test;
    fixture_begin(&test);
    fixture_run(&test);
    run_events(&test, 12);
    const uint64_t driver_calls = weft_driver_allocation_count(test_device), warm_heap_calls = heap_calls;
    assert_true(driver_calls > 0 && (warm_heap_calls > 0) == COUNTS_HEAP_CALLS);
    run_events(&test, 30);
    assert_int_equal(weft_driver_allocation_count(test_device), driver_calls);
    /* What a vendor's driver or the check device does on the heap is its own affair. */
    if (test_device_is("serial") || test_device_is("threads"))
        assert_int_equal(heap_calls, warm_heap_calls);
    fixture_end(&test);
}

TEST_MAIN(cmocka_unit_test(after_warming_up_an_event_allocates_nothing))
