/* Kernels run in the default floating-point environment, whatever the caller's is, and leave that as it was.
 */
#include "events/helpers.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <weft/algorithms.h>

#if defined(__x86_64__)
#include <fpu_control.h>
#include <xmmintrin.h>
#endif

enum { COUNT = 2048 };

typedef enum oddity {
    UPWARD,
    DOWNWARD,
    TOWARD_ZERO,
    FLUSHED_SUBNORMALS,
    SHORT_LONG_DOUBLES,
    TRAPS,
    RAISED_FLAGS,
    NO_FLAGS,
    ODDITY_COUNT
} oddity;

static void enter(oddity oddity) {
    static const int roundings[] = {
        [UPWARD] = FE_UPWARD, [DOWNWARD] = FE_DOWNWARD, [TOWARD_ZERO] = FE_TOWARDZERO};
    fesetenv(FE_DFL_ENV);
    if (oddity <= TOWARD_ZERO)
        fesetround(roundings[oddity]);
    if (oddity == TRAPS)
        feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW);
    if (oddity == RAISED_FLAGS)
        feraiseexcept(FE_UNDERFLOW | FE_DIVBYZERO);
#if defined(__x86_64__)
    const unsigned flush_results = 0x8000, flush_operands = 0x40;
    const fpu_control_t single_precision = (_FPU_DEFAULT & ~_FPU_EXTENDED) | _FPU_SINGLE;
    if (oddity == FLUSHED_SUBNORMALS)
        _mm_setcsr(_mm_getcsr() | flush_results | flush_operands);
    if (oddity == SHORT_LONG_DOUBLES)
        _FPU_SETCW(single_precision);
#elif defined(__aarch64__)
    if (oddity == FLUSHED_SUBNORMALS)
        __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24));
#endif
}

/* FE_INEXACT is left out of the flags: a driver or a timer may well compute something on this thread. */
typedef struct environment {
    femode_t modes;
    int flags;
} environment;

static environment read_environment(void) {
    environment now;
    memset(&now, 0, sizeof now);
    now.flags = fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
    fexcept_t flags;
    fegetexceptflag(&flags, FE_ALL_EXCEPT);
    feclearexcept(FE_ALL_EXCEPT);
    fegetmode(&now.modes); /* on x86 this has the flags too */
    fesetexceptflag(&flags, FE_ALL_EXCEPT);
    return now;
}

/* Runs the work and waits, in an odd environment, which must be the same afterwards. */
static void run_with(oddity oddity, weft_status (*queue_work)(void *), void *context) {
    enter(oddity);
    const environment before = read_environment();
    const weft_status queued = queue_work(context), waited = weft_queue_wait(test_queue);
    const environment after = read_environment();
    fesetenv(FE_DFL_ENV);
    assert_ok(queued);
    assert_ok(waited);
    assert_memory_equal(&before, &after, sizeof before);
}

static weft_status launch_floats(void *results) {
    return WEFT_LAUNCH(test_queue, compute_floats, weft_cover(COUNT), .results = results, .count = COUNT,
                       .one = 1, .smallest_normal = FLT_MIN, .subnormal = 0x1p-127F,
                       .odd_integer = (1 << 24) + 1);
}

static void expect_default_results(float_results *results) {
    for (const float_results *each = results; each < results + COUNT; each++) {
        assert_true(each->rounded_up == 1 && each->rounded_down == 1 && each->rounded_double == 1);
        assert_true(each->converted == 0x1p24F);
        assert_true(each->subnormal == 0x1p-127F && each->from_subnormal == 0x1p-125F);
        assert_true(isinf(each->infinite) && isnan(each->invalid) && isinf(each->overflowed));
    }
    memset(results, 0, COUNT * sizeof *results);
}

static weft_status launch_graph(void *graph) {
    return weft_graph_launch(test_queue, graph);
}

TEST(launches_and_graphs_compute_as_in_the_default_environment) {
    void *results = NULL;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, COUNT * sizeof(float_results), &results));
    /* The first launch, at which a driver may compile the kernel, is in an odd environment too. */
    for (oddity oddity = 0; oddity < ODDITY_COUNT; oddity++) {
        run_with(oddity, launch_floats, results);
        expect_default_results(results);
    }
    weft_graph *graph = new_graph();
    assert_ok(weft_graph_begin(test_queue, graph));
    assert_ok(launch_floats(results));
    assert_ok(weft_graph_end(graph));
    for (oddity oddity = 0; oddity < ODDITY_COUNT; oddity++) {
        run_with(oddity, launch_graph, graph);
        expect_default_results(results);
    }
    weft_graph_destroy(graph);
    assert_ok(weft_free(test_queue, results));
}

enum { BINS = 7 };

typedef struct statistics {
    float values[COUNT];
    struct {
        float sum;
        uint32_t bins[BINS];
    } results;
} statistics;

static weft_status queue_algorithms(void *context) {
    statistics *data = context;
    const weft_span values = weft_array(data->values, WEFT_TYPE_FLOAT, COUNT);
    WEFT_TRY(weft_reduce(test_queue, WEFT_REDUCE_SUM, values, &data->results.sum));
    return weft_histogram(test_queue, weft_array(data->results.bins, WEFT_TYPE_UINT32, BINS), values, 0, 0.7);
}

/* The host computes a histogram's scale, and these values lie on the edges of its bins. */
TEST(algorithms_give_the_same_bits_in_any_environment) {
    void *memory = NULL;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, sizeof(statistics), &memory));
    statistics *data = memory;
    for (int i = 0; i < COUNT; i++)
        data->values[i] = 0.1F * (float)(i % BINS);
    run_with(NO_FLAGS, queue_algorithms, data);
    const statistics expected = *data;
    for (oddity oddity = 0; oddity < ODDITY_COUNT; oddity++) {
        memset(&data->results, 0, sizeof data->results);
        run_with(oddity, queue_algorithms, data);
        assert_memory_equal(&data->results, &expected.results, sizeof expected.results);
    }
    assert_ok(weft_free(test_queue, memory));
}

static void count_wrong_long_doubles(const void *arguments, const weft_cpu_launch *launch, uint64_t first,
                                     uint64_t end) {
    (void)launch;
    volatile long double one = 1, zero = 0;
    volatile long double next = one + LDBL_EPSILON, same = one + LDBL_EPSILON / 4, infinite = one / zero;
    if (next == one || same != one || !isinf(infinite))
        atomic_fetch_add(*(_Atomic uint64_t *const *)arguments, end - first);
}

static weft_status launch_long_doubles(void *wrong_count) {
    static plain_kernel kernel;
    launch_plain(test_queue, &kernel, count_wrong_long_doubles, COUNT, wrong_count);
    return WEFT_OK;
}

TEST(long_doubles_keep_their_precision_and_rounding) {
    if (!test_device_is("serial") && !test_device_is("threads"))
        skip_test("the kernel is a plain function of the host");
    _Atomic uint64_t wrong_count = 0;
    for (oddity oddity = 0; oddity < ODDITY_COUNT; oddity++)
        run_with(oddity, launch_long_doubles, (void *)&wrong_count);
    assert_int_equal(wrong_count, 0);
}

TEST_MAIN(cmocka_unit_test(launches_and_graphs_compute_as_in_the_default_environment),
          cmocka_unit_test(algorithms_give_the_same_bits_in_any_environment),
          cmocka_unit_test(long_doubles_keep_their_precision_and_rounding))
