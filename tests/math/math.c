#include "functions.h"
#include "harness/test.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/kernel/random.h>
#include <weft/memory.h>
#include <weft/weft.h>

#define NAME_OF(name, ours, theirs) #name,
static const char *const names[] = {APPROXIMATE_FUNCTIONS(NAME_OF) EXACT_FUNCTIONS(NAME_OF)};

static const double specials[] = {
    0,
    1,
    2,
    3,
    0.5,
    1.5,
    2.5,
    0x1.fffffep-2,
    0x1.fffffffffffffp-2,
    0x1p23 + 1,
    0x1p24,
    0x1p52 + 1,
    FLT_TRUE_MIN,
    FLT_MIN,
    FLT_MAX,
    0x1p31,
    0x1p31 - 0.5,
    0x1p31 - 128,
    0x1p32,
    0x1p32 - 0.5,
    0x1p63,
    0x1p64,
    0x1p64 - 0x1p40,
    89.4,                  /* sinh and cosh of a float are still finite, and exp is not */
    710.4,                 /* likewise for a double */
    0x1.6ac5b262ca1ffp849, /* the double that is nearest to a multiple of pi / 2 */
    DBL_TRUE_MIN,
    DBL_MIN,
    DBL_MAX,
    INFINITY,
    NAN};

/* Every pair of special values with either sign, and then random ones. */
enum {
    SIGNED_SPECIALS = 2 * sizeof specials / sizeof *specials,
    SPECIAL_PAIRS = SIGNED_SPECIALS * SIGNED_SPECIALS,
    COUNT = 12011
};

typedef struct samples {
    float xs[COUNT], ys[COUNT], results[COUNT];
    double wide_xs[COUNT], wide_ys[COUNT], wide_results[COUNT];
} samples;

static double special_at(size_t index) {
    return index % 2 ? -specials[index / 2] : specials[index / 2];
}

static uint64_t random_bits(void) {
    static uint64_t index;
    const weft_random_bits bits = weft_philox(1, 0, index++);
    return (uint64_t)bits.words[0] << 32 | bits.words[1];
}

/* A quarter have any bits, a quarter a magnitude from 2^-60 to 2^40, and the rest one from 1/16 to 16. */
static double random_double(size_t index) {
    const uint64_t bits = random_bits();
    const int exponent = index % 4 == 1 ? (int)(random_bits() % 100) - 60 : (int)(random_bits() % 8) - 4;
    if (index % 4 == 0)
        return weft_double_from_bits(bits);
    return ldexp(weft_double_from_bits((bits & 0x800FFFFFFFFFFFFFU) | weft_double_bits(1)), exponent);
}

/* A quarter have any bits. */
static float narrowed(double wide, size_t index) {
    return index >= SPECIAL_PAIRS && index % 4 == 0 ? weft_float_from_bits((uint32_t)random_bits())
                                                    : (float)wide;
}

static samples *make_samples(void) {
    samples *all;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, sizeof *all, (void **)&all));
    for (size_t i = 0; i < COUNT; i++) {
        all->wide_xs[i] = i < SPECIAL_PAIRS ? special_at(i % SIGNED_SPECIALS) : random_double(i);
        all->wide_ys[i] = i < SPECIAL_PAIRS ? special_at(i / SIGNED_SPECIALS) : random_double(i);
        all->xs[i] = narrowed(all->wide_xs[i], i);
        all->ys[i] = narrowed(all->wide_ys[i], i);
    }
    return all;
}

static void run_in_float(samples *all, int function) {
    assert_ok(WEFT_LAUNCH(test_queue, evaluate_floats, weft_cover(COUNT), .results = all->results,
                          .xs = all->xs, .ys = all->ys, .count = COUNT, .function = function));
    assert_ok(weft_queue_wait(test_queue));
}

static void run_in_double(samples *all, int function) {
    assert_ok(WEFT_LAUNCH(test_queue, evaluate_doubles, weft_cover(COUNT), .results = all->wide_results,
                          .xs = all->wide_xs, .ys = all->wide_ys, .count = COUNT, .function = function));
    assert_ok(weft_queue_wait(test_queue));
}

#define RETURN_OURS(name, ours, theirs) \
    if (function == FUNCTION_##name)    \
        return ours;
#define RETURN_THEIRS(name, ours, theirs) \
    if (function == FUNCTION_##name)      \
        return theirs;

static float on_host(int function, float x, float y) {
    APPROXIMATE_FUNCTIONS(RETURN_OURS)
    return NAN;
}

static double on_host_in_double(int function, double x, double y) {
    APPROXIMATE_FUNCTIONS(RETURN_OURS)
    return NAN;
}

static long double from_c(int function, double x, double y) {
    APPROXIMATE_FUNCTIONS(RETURN_THEIRS)
    EXACT_FUNCTIONS(RETURN_THEIRS)
    return NAN;
}

static void expect_same(int function, double x, double y, double got, double wanted) {
    if (isnan(got) && isnan(wanted))
        return;
    if (weft_double_bits(got) != weft_double_bits(wanted))
        fail_msg("%s of %a and %a is %a, not %a", names[function], x, y, got, wanted);
}

/* Zeros, infinities and NaNs must be just so. */
static void expect_near(int function, double x, double y, double got, double wanted, double tolerance) {
    if (wanted == 0 || !isfinite(wanted) || !(fabs(got - wanted) <= tolerance))
        expect_same(function, x, y, got, wanted);
}

TEST(float_functions_have_the_bits_of_scalar_host_code) {
    samples *all = make_samples();
    for (int function = 0; function < APPROXIMATE_COUNT; function++) {
        run_in_float(all, function);
        for (size_t i = 0; i < COUNT; i++)
            expect_same(function, all->xs[i], all->ys[i], all->results[i],
                        on_host(function, all->xs[i], all->ys[i]));
    }
    assert_ok(weft_free(test_queue, all));
}

TEST(float_functions_agree_with_c_also_at_special_values) {
    samples *all = make_samples();
    for (int function = 0; function < FUNCTION_COUNT; function++) {
        run_in_float(all, function);
        for (size_t i = 0; i < COUNT; i++) {
            const float x = all->xs[i], y = all->ys[i];
            const float wanted = function == FUNCTION_fma ? fmaf(x, y, -1) : (float)from_c(function, x, y);
            const double ulp =
                fmax(ldexp(1.0, wanted != 0 && isfinite(wanted) ? ilogbf(wanted) - 23 : 0), FLT_TRUE_MIN);
            if (function < APPROXIMATE_COUNT)
                expect_near(function, x, y, all->results[i], wanted, 2 * ulp);
            else
                expect_same(function, x, y, all->results[i], wanted);
        }
    }
    assert_ok(weft_free(test_queue, all));
}

static double ulp_of_double(double x) {
    return fmax(ldexp(1.0, x != 0 && isfinite(x) ? ilogb(x) - 52 : 0), DBL_TRUE_MIN);
}

TEST(double_functions_have_the_hosts_bits_and_agree_with_c_also_at_special_values) {
    samples *all = make_samples();
    for (int function = 0; function < FUNCTION_COUNT; function++) {
        run_in_double(all, function);
        for (size_t i = 0; i < COUNT; i++) {
            const double x = all->wide_xs[i], y = all->wide_ys[i], got = all->wide_results[i];
            const double wanted = (double)from_c(function, x, y);
            const bool is_exact = function >= APPROXIMATE_COUNT;
            expect_same(function, x, y, got, is_exact ? wanted : on_host_in_double(function, x, y));
            expect_near(function, x, y, got, wanted, 2 * ulp_of_double(wanted));
        }
    }
    assert_ok(weft_free(test_queue, all));
}

/* A second argument that keeps the result away from the easy extremes. */
static double partner_of(int function, double x) {
    const double share = (double)(int64_t)random_bits() * 0x1p-63, exponent = share * 745 / log(fabs(x));
    if (function != FUNCTION_pow)
        return 3 * share * x;
    return x < 0 ? round(exponent) : exponent;
}

/* On the host, whose bits every device has. WEFT_MATH_SAMPLES asks for more arguments. */
TEST(double_errors_are_within_2_ulp) {
    const char *asked = getenv("WEFT_MATH_SAMPLES");
    const size_t count = asked ? strtoul(asked, NULL, 10) : 30000;
    for (int function = 0; function < APPROXIMATE_COUNT; function++) {
        long double worst = 0;
        for (size_t i = 0; i < count; i++) {
            const double x = random_double(i), y = partner_of(function, x),
                         got = on_host_in_double(function, x, y);
            const long double wanted = from_c(function, x, y);
            if (isfinite(got) && isfinite((double)wanted))
                worst = fmaxl(worst,
                              fabsl(got - wanted) /
                                  (wanted == 0 ? DBL_TRUE_MIN : ulp_of_double(nextafter((double)wanted, 0))));
            else
                expect_same(function, x, y, got, (double)wanted);
        }
        printf("%-6s %.3Lf ulp\n", names[function], worst);
        assert_true(worst > 0.49 && worst <= 2);
    }
}

TEST(whole_powers_have_exact_logarithms_and_roots) {
    for (int exponent = -149; exponent < 128; exponent++)
        assert_true(weft_log2(ldexpf(1, exponent)) == (float)exponent &&
                    weft_log2(ldexp(1, 7 * exponent)) == 7 * exponent);
    for (int exponent = 0; exponent <= 22; exponent++)
        assert_true(weft_log10((float)pow(10, exponent)) == (float)exponent &&
                    weft_log10(pow(10, exponent)) == exponent);
    for (int root = -255; root <= 255; root++)
        assert_true(weft_cbrt(root * root * root) == (float)root &&
                    weft_cbrt(1e6 * root * root * root) == 100 * root);
}

static long double saturated(long double x, long double lowest, long double highest) {
    return isnan(x) ? 0 : fminl(fmaxl(truncl(x), lowest), highest);
}

static void expect_saturated(double x, integers got) {
    if (got.as_int32 != saturated(x, INT32_MIN, INT32_MAX) || got.as_uint32 != saturated(x, 0, UINT32_MAX) ||
        got.as_int64 != saturated(x, INT64_MIN, INT64_MAX) || got.as_uint64 != saturated(x, 0, UINT64_MAX))
        fail_msg("%a is converted wrongly", x);
}

TEST(conversions_to_integers_saturate) {
    samples *all = make_samples();
    integers *results;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, sizeof *results * 2 * COUNT, (void **)&results));
    assert_ok(WEFT_LAUNCH(test_queue, convert, weft_cover(COUNT), .floats = all->xs, .doubles = all->wide_xs,
                          .of_floats = results, .of_doubles = results + COUNT, .count = COUNT));
    assert_ok(weft_queue_wait(test_queue));
    for (size_t i = 0; i < COUNT; i++) {
        expect_saturated(all->xs[i], results[i]);
        expect_saturated(all->wide_xs[i], results[COUNT + i]);
    }
    assert_ok(weft_free(test_queue, results));
    assert_ok(weft_free(test_queue, all));
}

/* A CUDA device is fast enough to try every float. */
TEST(float_errors_are_within_2_ulp) {
    const uint32_t stride = test_device_is("cuda") ? 1 : 65521;
    for (int function = 0; function < APPROXIMATE_COUNT; function++) {
        double *on_device, worst;
        assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, sizeof worst, (void **)&on_device));
        assert_ok(weft_fill(test_queue, on_device, 0, sizeof worst));
        assert_ok(WEFT_LAUNCH(test_queue, find_worst_error, weft_cover(UINT32_MAX / stride),
                              .worst = on_device, .stride = stride, .function = function));
        assert_ok(weft_copy(test_queue, &worst, on_device, sizeof worst));
        assert_ok(weft_free(test_queue, on_device));
        assert_ok(weft_queue_wait(test_queue));
        printf("%-6s %.3f ulp\n", names[function], worst);
        assert_true(worst > 0.49 && worst <= 2);
    }
}

TEST(min_max_and_abs_take_integers_and_mixed_types) {
    const int64_t expected[INTEGER_RESULTS] = {-7, -7, 7, 1, -2, INT32_MIN, 6, 1};
    int64_t *results;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, sizeof expected, (void **)&results));
    assert_ok(WEFT_LAUNCH(test_queue, mix_integers, weft_blocks(1), .results = results, .negative = -7,
                          .huge = UINT64_MAX));
    assert_ok(weft_queue_wait(test_queue));
    assert_memory_equal(results, expected, sizeof expected);
    assert_ok(weft_free(test_queue, results));
}

TEST_MAIN(cmocka_unit_test(float_functions_have_the_bits_of_scalar_host_code),
          cmocka_unit_test(float_functions_agree_with_c_also_at_special_values),
          cmocka_unit_test(double_functions_have_the_hosts_bits_and_agree_with_c_also_at_special_values),
          cmocka_unit_test(float_errors_are_within_2_ulp), cmocka_unit_test(double_errors_are_within_2_ulp),
          cmocka_unit_test(whole_powers_have_exact_logarithms_and_roots),
          cmocka_unit_test(conversions_to_integers_saturate),
          cmocka_unit_test(min_max_and_abs_take_integers_and_mixed_types))
