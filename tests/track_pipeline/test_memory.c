/* How much memory a stream takes, when it takes it, and what happens if there is too little. */
#include "fixture.h"
#include "track/engine/internal.h"
#include "track/simulate/simulate.h"

#include <errno.h>
#include <stdatomic.h>

#ifdef SANITIZED
enum { IS_SANITIZED = true };
#else
enum { IS_SANITIZED = false };
#endif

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

/* More rows than can be addressed, so that no sanitizer or driver is asked for them. */
static const uint64_t TOO_MANY_ROWS = UINT64_C(1) << 62;

TEST(an_event_that_is_too_large_does_not_fail_the_next) {
    fixture test;
    fixture_begin(&test);
    fixture_add_particles(&test, 50, 0, 0.3);
    fixture_run(&test);
    test.input->row_count = TOO_MANY_ROWS;
    assert_int_not_equal(track_stream_submit(test.stream, test.input, true), WEFT_OK);
    assert_contains(weft_error_message(), "hits");
    assert_int_equal(track_stream_device_bytes(test.stream), 0);
    assert_true(fixture_expect_oracle(&test).seed_count > 0);
    fixture_end(&test);
}

TEST(an_event_that_cannot_grow_its_tables_does_not_fail_the_next) {
    fixture test;
    fixture_begin(&test);
    fixture_run(&test);
    fixture_add_particles(&test, 100, 0, 0.05);
    assert_ok(track_input_set(test.input, &test.event));
    assert_ok(track_stream_submit(test.stream, test.input, true));
    /* Too few points force a second attempt, which cannot get its seeds. */
    test.stream->workspace.sizes.seeds = TOO_MANY_ROWS;
    test.stream->workspace.sizes.points = 0;
    size_t seed_count = 0;
    assert_int_not_equal(track_stream_finish(test.stream, &seed_count), WEFT_OK);
    assert_true(fixture_expect_oracle(&test).seed_count > 0);
    fixture_end(&test);
}

static uint64_t peak_device_footprint(void) {
    weft_resource_info info = {.size = sizeof info};
    assert_ok(weft_resource_describe(weft_default_pool(test_device, WEFT_MEMORY_DEVICE), &info));
    return info.peak_footprint;
}

/* The pool's peak also counts its rounding, the tables that were outgrown, and the detector. */
TEST(a_stream_takes_at_most_64_mib_for_a_full_size_event) {
    if (test_device_is("check") || IS_SANITIZED)
        skip_test("a full-size event takes too long here");
    const track_settings settings = track_default_settings();
    const track_simulation simulation = {1, TRACK_DEFAULT_PILEUP, settings.cuts.field};
    track_geometry geometry = {0};
    track_record record = {0};
    assert_true(track_simulate_detector(&geometry, &settings) &&
                track_simulate_event(&record, &geometry.detector, simulation, 0) &&
                track_record_select(&record, &geometry.detector, &settings));
    fixture test;
    fixture_begin(&test);
    test.detector = geometry.detector;
    fixture_run(&test);
    size_t seed_count = 0;
    assert_ok(track_input_set(test.input, &record.event));
    assert_ok(track_stream_submit(test.stream, test.input, true));
    assert_ok(track_stream_finish(test.stream, &seed_count));
    assert_true(record.event.cell_count > 250000 && seed_count > 35000);
    assert_in_range(peak_device_footprint(), track_stream_device_bytes(test.stream), 64 << 20);
    fixture_end(&test);
    track_record_free(&record);
    track_geometry_free(&geometry);
}

TEST_MAIN(cmocka_unit_test(after_warming_up_an_event_allocates_nothing),
          cmocka_unit_test(an_event_that_is_too_large_does_not_fail_the_next),
          cmocka_unit_test(an_event_that_cannot_grow_its_tables_does_not_fail_the_next),
          cmocka_unit_test(a_stream_takes_at_most_64_mib_for_a_full_size_event))
