#include "functions.h"
#include "harness/test.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <weft/kernel/math.h>
#include <weft/memory.h>
#include <weft/weft.h>

#define NAME_OF(name, ours, theirs) #name,
static const char *const names[] = {APPROXIMATE_FUNCTIONS(NAME_OF) EXACT_FUNCTIONS(NAME_OF)};

static const double specials[] = {0,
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
                                  INFINITY,
                                  NAN};

/* Every pair of special values with either sign, and then random ones. */
enum {
    SIGNED_SPECIALS = 2 * sizeof specials / sizeof *specials,
    SPECIAL_PAIRS = SIGNED_SPECIALS * SIGNED_SPECIALS,
    COUNT = 20011
};

typedef struct samples {
    float xs[COUNT], ys[COUNT], results[COUNT];
    double wide_xs[COUNT], wide_ys[COUNT], wide_results[COUNT];
} samples;

static double special_at(size_t index) {
    return index % 2 ? -specials[index / 2] : specials[index / 2];
}

/* Half have any bits, and half a magnitude from 1/32 to 8. */
static float random_float(size_t index) {
    static uint64_t state;
    const uint32_t bits = (uint32_t)((state = state * 6364136223846793005U + 1) >> 32);
    return weft_float_from_bits(index % 2 ? bits : (bits & 0x83FFFFFFU) + 0x3D000000U);
}

static samples *make_samples(void) {
    samples *all;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, sizeof *all, (void **)&all));
    for (size_t i = 0; i < COUNT; i++) {
        all->wide_xs[i] = i < SPECIAL_PAIRS ? special_at(i % SIGNED_SPECIALS) : random_float(i);
        all->wide_ys[i] = i < SPECIAL_PAIRS ? special_at(i / SIGNED_SPECIALS) : random_float(i);
        all->xs[i] = (float)all->wide_xs[i];
        all->ys[i] = (float)all->wide_ys[i];
    }
    return all;
}

static void run_in_float(samples *all, int function) {
    assert_ok(WEFT_LAUNCH(test_queue, evaluate_floats, weft_cover(COUNT), .results = all->results,
                          .xs = all->xs, .ys = all->ys, .count = COUNT, .function = function));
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

static double from_c(int function, double x, double y) {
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

TEST(double_functions_agree_with_c) {
    samples *all = make_samples();
    for (int function = 0; function < FUNCTION_COUNT; function++) {
        assert_ok(WEFT_LAUNCH(test_queue, evaluate_doubles, weft_cover(COUNT), .results = all->wide_results,
                              .xs = all->wide_xs, .ys = all->wide_ys, .count = COUNT, .function = function));
        assert_ok(weft_queue_wait(test_queue));
        for (size_t i = 0; i < COUNT; i++) {
            const double x = all->wide_xs[i], y = all->wide_ys[i], wanted = from_c(function, x, y);
            if (function >= APPROXIMATE_COUNT)
                expect_same(function, x, y, all->wide_results[i], wanted);
            else if (i % 2 == 0 && i >= SPECIAL_PAIRS) /* the extremes are the platform's affair */
                expect_near(function, x, y, all->wide_results[i], wanted, 16 * DBL_EPSILON * fabs(wanted));
        }
    }
    assert_ok(weft_free(test_queue, all));
}

/* A CUDA device is fast enough to try every float. */
TEST(errors_are_within_2_ulp) {
    const uint32_t stride = test_device_is("cuda") ? 1 : 16411;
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
        assert_true(worst > 0.5 && worst <= 2);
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
          cmocka_unit_test(double_functions_agree_with_c), cmocka_unit_test(errors_are_within_2_ulp),
          cmocka_unit_test(min_max_and_abs_take_integers_and_mixed_types))
