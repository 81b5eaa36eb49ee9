/* How much memory a stream takes, when it takes it, and what happens if there is too little. */
#include "fixture.h"
#include "track/clusters/clusters.h"
#include "track/engine/internal.h"
#include "track/seeds/seeds.h"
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

static uint64_t count_seeds(const fixture *test, const weft_track_event *event) {
    uint64_t count = 0;
    assert_ok(weft_track_stream_submit(test->stream, event));
    assert_ok(weft_track_stream_wait(test->stream));
    assert_ok(weft_track_stream_count(test->stream, "seeds", &count));
    return count;
}

static void run_events(fixture *test, int count) {
    for (int event = 0; event < count; event++) {
        test->cells.count = test->hit_count = 0;
        test->random = 1 + (uint64_t)event % 3;
        fixture_add_particles(test, 50 + 30 * (event % 3), 0, 0.3);
        const weft_track_event tables = fixture_event(test);
        assert_true(count_seeds(test, &tables) > 0);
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

/* A stage that asks for too much at one attempt, and for a second attempt if that is the one. */
static int attempt, greedy_attempt;

static weft_status reserve_greedily(const track_context *context) {
    return track_reserve(context, &weft_track_links_schema, ++attempt == greedy_attempt ? TOO_MANY_ROWS : 1,
                         0);
}

static weft_status review_greedily(const track_context *context, bool *again) {
    (void)context;
    *again = attempt < greedy_attempt;
    return WEFT_OK;
}

static void use_stages(fixture *test, const track_stage *const *stages) {
    const track_settings settings = track_default_settings();
    fixture_event(test);
    weft_track_stream_destroy(test->stream);
    weft_tracker_close(test->tracker);
    assert_ok(track_tracker_open(test_device, &test->detector, &settings, NULL, stages, &test->tracker));
    assert_ok(weft_track_stream_create(test->tracker, &test->stream));
}

static void begin_with_greed(fixture *test, int failing_attempt) {
    static const track_stage greedy = {
        .name = "greedy", .reserve = reserve_greedily, .review = review_greedily};
    static const track_stage *const stages[] = {&track_input_stage, &track_clusters_stage, &track_seeds_stage,
                                                &greedy, NULL};
    fixture_begin(test);
    fixture_add_particles(test, 50, 0, 0.3);
    use_stages(test, stages);
    greedy_attempt = 0;
    fixture_run(test);
    attempt = 0;
    greedy_attempt = failing_attempt;
}

TEST(an_event_that_is_too_large_does_not_fail_the_next) {
    fixture test;
    begin_with_greed(&test, 1);
    const weft_track_event event = fixture_event(&test);
    assert_int_not_equal(weft_track_stream_submit(test.stream, &event), WEFT_OK);
    assert_contains(weft_error_message(), "weft_track_links");
    assert_int_equal(weft_track_stream_device_bytes(test.stream), 0);
    assert_true(fixture_expect_oracle(&test).seed_count > 0);
    fixture_end(&test);
}

TEST(an_event_that_cannot_grow_its_tables_does_not_fail_the_next) {
    fixture test;
    begin_with_greed(&test, 2);
    const weft_track_event event = fixture_event(&test);
    assert_ok(weft_track_stream_submit(test.stream, &event));
    assert_int_not_equal(weft_track_stream_wait(test.stream), WEFT_OK);
    assert_true(fixture_expect_oracle(&test).seed_count > 0);
    fixture_end(&test);
}

static bool skips_search;

static weft_status queue_unless_skipped(const track_context *context) {
    return skips_search ? WEFT_OK : track_seeds_stage.queue(context);
}

/* Otherwise a benchmark that compares the counts would not notice. */
TEST(launches_that_are_left_out_do_not_leave_the_last_events_seeds) {
    track_stage lazy = track_seeds_stage;
    lazy.queue = queue_unless_skipped;
    fixture test;
    fixture_begin(&test);
    fixture_add_particles(&test, 50, 0, 0.3);
    use_stages(&test, (const track_stage *const[]){&track_input_stage, &track_clusters_stage, &lazy, NULL});
    const weft_track_event event = fixture_event(&test);
    assert_true(count_seeds(&test, &event) > 0);
    skips_search = true;
    uint64_t count = 0;
    assert_ok(weft_track_stream_submit(test.stream, &event));
    assert_ok(weft_track_stream_wait(test.stream));
    assert_int_not_equal(weft_track_stream_count(test.stream, "seeds", &count), WEFT_OK);
    assert_int_equal(track_table_rows(track_workspace_find(&test.stream->workspace, "seeds")->on_host), 0);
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
    const track_simulation simulation = {.seed = 1, .pileup = TRACK_DEFAULT_PILEUP};
    track_detector detector = {0};
    track_record record = {0};
    assert_ok(track_simulate_detector(&detector, &settings));
    assert_ok(track_simulate_event(&record, &detector, simulation, 0));
    fixture test;
    fixture_begin(&test);
    test.detector = detector;
    fixture_run(&test);
    const weft_track_event event = track_record_event(&record);
    assert_true(track_table_rows(record.cells) > 250000 && count_seeds(&test, &event) > 35000);
    assert_in_range(peak_device_footprint(), weft_track_stream_device_bytes(test.stream), 64 << 20);
    fixture_end(&test);
    track_record_free(&record);
    track_detector_free(&detector);
}

TEST_MAIN(cmocka_unit_test(after_warming_up_an_event_allocates_nothing),
          cmocka_unit_test(an_event_that_is_too_large_does_not_fail_the_next),
          cmocka_unit_test(an_event_that_cannot_grow_its_tables_does_not_fail_the_next),
          cmocka_unit_test(launches_that_are_left_out_do_not_leave_the_last_events_seeds),
          cmocka_unit_test(a_stream_takes_at_most_64_mib_for_a_full_size_event))
