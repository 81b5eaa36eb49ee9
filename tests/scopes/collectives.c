/* Every collective, for every type, against plain loops. */
#include "collectives.h"
#include "transfer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const int32_t counts[] = {0,  1,  2,   5,   8,   15,  16,  17,  31,  32,
                                 33, 64, 100, 128, 129, 256, 257, 300, 1025};

/* Wide values round and wrap; narrow ones tie. Odd ones are zeros, infinities and NaNs, where the type has
 * them. */
enum { WIDE, NARROW, ODD, NEGATIVE, HIGHEST, PATTERNS };
enum { TRIALS = COUNT_OF(counts) * PATTERNS };

/* Holds every value of the six types exactly. */
typedef long double exact;

static exact draw_floating(int pattern, uint64_t random, exact highest) {
    const exact odd[] = {0.0L, -0.0L, NAN, -NAN, INFINITY, -INFINITY, 1};
    const exact small = (exact)(random % 9);
    const exact choices[PATTERNS] = {ldexpl((int32_t)(random >> 8), (int)(random % 16) - 30), small - 2,
                                     odd[random % COUNT_OF(odd)], -1 - small, highest};
    return choices[pattern];
}

static uint64_t draw_integer(int pattern, uint64_t random, uint64_t highest) {
    const uint64_t odd[] = {0, highest, highest + 1, UINT64_MAX};
    const uint64_t choices[PATTERNS] = {random, random % 9 - 2, odd[random % COUNT_OF(odd)],
                                        UINT64_MAX - random % 9, highest};
    return choices[pattern];
}

static bool is_same(exact left, exact right) {
    return isnan(left) ? isnan(right) : left == right && !signbit(left) == !signbit(right);
}

static bool is_below(exact left, exact right) {
    return left < right || (left == right && signbit(left) && !signbit(right));
}

/* A trial in a form that has no type. */
typedef struct pair {
    exact key;
    int32_t payload;
} pair;

static int nan_side(exact value) {
    if (!isnan(value))
        return 0;
    return signbit(value) ? -1 : 1;
}

static int compare_payloads(const pair *left, const pair *right) {
    return (left->payload > right->payload) - (left->payload < right->payload);
}

static int in_total_order(const void *first, const void *second) {
    const pair *left = first, *right = second;
    if (nan_side(left->key) != nan_side(right->key))
        return nan_side(left->key) - nan_side(right->key);
    const int order = is_below(right->key, left->key) - is_below(left->key, right->key);
    return order ? order : compare_payloads(left, right);
}

static int greatest_first(const void *first, const void *second) {
    const pair *left = first, *right = second;
    if (!isnan(left->key) != !isnan(right->key))
        return isnan(left->key) ? 1 : -1;
    const int order = is_below(left->key, right->key) - is_below(right->key, left->key);
    return order ? order : compare_payloads(left, right);
}

/* Repeats, so that whole pairs tie, and has both signs. */
static int32_t payload_of(int i) {
    return i * 7 % 23 - 11;
}

#define expect_same(actual, expected)                                                                  \
    do {                                                                                               \
        if (!is_same(actual, expected))                                                                \
            fail_msg("of %d values, %s is %.21Lg, not %.21Lg", trial->count, #actual, (exact)(actual), \
                     (exact)(expected));                                                               \
    } while (0)

/* `sum_type` is the type itself for floats, and unsigned for integers. */
#define DEFINE_CHECKS(type, sum_type, draw, lowest, highest)                                       \
    static void fill_##type(trial_##type *trial, int32_t count, int pattern) {                     \
        uint64_t random = (uint64_t)count + 1;                                                     \
        trial->count = count;                                                                      \
        for (int i = 0; i < MOST_VALUES; i++) {                                                    \
            trial->values[i] = trial->inclusive[i] = trial->keys[i] =                              \
                (type)draw(pattern, next_random(&random), highest);                                \
            trial->payloads[i] = payload_of(i);                                                    \
        }                                                                                          \
    }                                                                                              \
    static type expect_scans_##type(const trial_##type *trial) {                                   \
        sum_type sum = 0;                                                                          \
        for (int i = 0; i < MOST_VALUES; i++) {                                                    \
            expect_same(trial->exclusive[i], i < trial->count ? (type)sum : trial->values[i]);     \
            sum += i < trial->count ? (sum_type)trial->values[i] : 0;                              \
            expect_same(trial->inclusive[i], i < trial->count ? (type)sum : trial->values[i]);     \
        }                                                                                          \
        return (type)sum;                                                                          \
    }                                                                                              \
    static answers_##type reduce_##type(const trial_##type *trial) {                               \
        answers_##type right = {.least = (highest), .greatest = (lowest), .all = true};            \
        sum_type partials[32] = {0};                                                               \
        for (int i = 0; i < trial->count; i++) {                                                   \
            const type value = trial->values[i];                                                   \
            partials[i % 32] += (sum_type)value;                                                   \
            right.least = is_below(value, right.least) ? value : right.least;                      \
            right.greatest = is_below(right.greatest, value) ? value : right.greatest;             \
            right.any |= value == 3;                                                               \
            right.all &= value != 5;                                                               \
        }                                                                                          \
        for (int width = 16; width > 0; width /= 2) {                                              \
            for (int i = 0; i < width; i++)                                                        \
                partials[i] += partials[i + width];                                                \
        }                                                                                          \
        right.sum = (type)partials[0];                                                             \
        return right;                                                                              \
    }                                                                                              \
    static void expect_answers_##type(const trial_##type *trial, type total) {                     \
        const answers_##type right = reduce_##type(trial);                                         \
        for (const answers_##type *told = trial->told; told < trial->told + WITNESSES; told++) {   \
            expect_same(told->sum, right.sum);                                                     \
            expect_same(told->least, right.least);                                                 \
            expect_same(told->greatest, right.greatest);                                           \
            expect_same(told->any, right.any);                                                     \
            expect_same(told->all, right.all);                                                     \
            expect_same(told->exclusive_total, total);                                             \
            expect_same(told->inclusive_total, total);                                             \
            expect_same(told->top_count, trial->count < TOP_COUNT ? trial->count : TOP_COUNT);     \
        }                                                                                          \
    }                                                                                              \
    static void expect_orders_##type(const trial_##type *trial) {                                  \
        pair sorted[MOST_VALUES], ranked[MOST_VALUES];                                             \
        for (int i = 0; i < MOST_VALUES; i++) {                                                    \
            sorted[i] = (pair){trial->values[i], payload_of(i)};                                   \
            ranked[i] = (pair){trial->values[i], i};                                               \
        }                                                                                          \
        qsort(sorted, (size_t)trial->count, sizeof(pair), in_total_order);                         \
        qsort(ranked, (size_t)trial->count, sizeof(pair), greatest_first);                         \
        for (int i = 0; i < MOST_VALUES; i++) {                                                    \
            expect_same(trial->keys[i], sorted[i].key);                                            \
            expect_same(trial->payloads[i], sorted[i].payload);                                    \
        }                                                                                          \
        for (int i = 0; i <= TOP_COUNT; i++)                                                       \
            expect_same(trial->top[i], i < TOP_COUNT && i < trial->count ? ranked[i].payload : 0); \
    }

DEFINE_CHECKS(int32_t, uint32_t, draw_integer, INT32_MIN, INT32_MAX)
DEFINE_CHECKS(uint32_t, uint32_t, draw_integer, 0, UINT32_MAX)
DEFINE_CHECKS(int64_t, uint64_t, draw_integer, INT64_MIN, INT64_MAX)
DEFINE_CHECKS(uint64_t, uint64_t, draw_integer, 0, UINT64_MAX)
DEFINE_CHECKS(float, float, draw_floating, -INFINITY, INFINITY)
DEFINE_CHECKS(double, double, draw_floating, -INFINITY, INFINITY)

#define DEFINE_TEST(type, lanes)                                                                            \
    TEST(collectives_of_##type##_on_##lanes##_lanes_match_plain_loops) {                                    \
        trial_##type *trials = calloc(TRIALS, sizeof *trials);                                              \
        assert_non_null(trials);                                                                            \
        for (int i = 0; i < TRIALS; i++)                                                                    \
            fill_##type(&trials[i], counts[i / PATTERNS], i % PATTERNS);                                    \
        void *on_device = device_copy_of(trials, TRIALS * sizeof *trials);                                  \
        assert_ok(WEFT_LAUNCH(test_queue, try_##type##_##lanes, weft_blocks(TRIALS), .trials = on_device)); \
        take_back(trials, on_device, TRIALS * sizeof *trials);                                              \
        for (int i = 0; i < TRIALS; i++) {                                                                  \
            expect_answers_##type(&trials[i], expect_scans_##type(&trials[i]));                             \
            expect_orders_##type(&trials[i]);                                                               \
        }                                                                                                   \
        free(trials);                                                                                       \
    }
EACH_TRIAL_KERNEL(DEFINE_TEST)

#define LIST_TEST(type, lanes) cmocka_unit_test(collectives_of_##type##_on_##lanes##_lanes_match_plain_loops),
TEST_MAIN(EACH_TRIAL_KERNEL(LIST_TEST))
