/* The doubles in integers that OpenCL devices sum charges with, against the host's own. */
#include "support.h"

#include "track/base/random.h"
#include "track/base/soft_double.h"

#include <float.h>

static double value_of(soft_double number) {
    assert_true(number.digits == 0 || number.digits >> 52 == 1);
    return ldexp(number.is_negative ? -(double)number.digits : (double)number.digits, number.exponent);
}

/* Few bits and like sizes make the ties and the cancellations that rounding gets wrong. */
static float random_float(track_random *random, int trial) {
    const double value = track_random_between(random, -1, 1);
    return (float)ldexp(trial % 3 ? value : round(8 * value),
                        (int)track_random_between(random, 0, trial % 70) - trial % 35);
}

TEST(each_operation_gives_the_bits_of_a_double) {
    track_random random = {1};
    for (int trial = 0; trial < 200000; trial++) {
        const float a = random_float(&random, trial), b = random_float(&random, trial),
                    c = random_float(&random, trial);
        const soft_double sum =
            soft_add(soft_from_float(a), soft_multiply(soft_from_float(b), soft_from_float(c)));
        const double expected = a + (double)b * c;
        assert_true(value_of(sum) == expected && soft_to_float(sum) == (float)expected);
        if (expected == 0)
            continue;
        const soft_double inverse = soft_reciprocal(sum), nearly_one = soft_multiply(inverse, sum);
        const volatile double product = 1 / expected * expected;
        assert_true(value_of(inverse) == 1 / expected && value_of(nearly_one) == product);
        assert_true(value_of(soft_add(nearly_one, soft_from_float(-1))) == product - 1);
        assert_true(value_of(soft_add(inverse, sum)) == 1 / expected + expected);
        assert_true(value_of(soft_multiply(sum, sum)) == expected * expected);
    }
}

TEST(floats_at_the_ends_of_their_range_are_rounded_as_by_a_cast) {
    const float edges[] = {FLT_TRUE_MIN, 3 * FLT_TRUE_MIN, FLT_MIN, 1.0000001F * FLT_MIN, FLT_MAX};
    const float factors[] = {0, 1e-9F, 0.25F, 0.5F, 0.50000006F, 0.99999994F, 1, -1.0000001F, 2};
    for (size_t i = 0; i < TRACK_COUNT_OF(edges); i++) {
        for (size_t j = 0; j < TRACK_COUNT_OF(factors); j++) {
            const soft_double product = soft_multiply(soft_from_float(edges[i]), soft_from_float(factors[j]));
            assert_true(soft_to_float(product) == edges[i] * factors[j]);
        }
    }
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(each_operation_gives_the_bits_of_a_double),
                    cmocka_unit_test(floats_at_the_ends_of_their_range_are_rounded_as_by_a_cast))
