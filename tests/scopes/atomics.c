#include "atomics.h"
#include "transfer.h"

#include <math.h>
#include <string.h>

enum { CONTENDERS = 1500, CONTENDING_BLOCKS = 5 };

#define RUN_CONTEND(type, on_host, inputs, shared)                                                       \
    do {                                                                                                 \
        void *cells_ = device_copy_of(on_host, sizeof(on_host)),                                         \
             *values_ = device_copy_of(inputs, sizeof(inputs));                                          \
        assert_ok(WEFT_LAUNCH(test_queue, contend_##type, weft_blocks((shared) ? 1 : CONTENDING_BLOCKS), \
                              .cells = cells_, .values = values_, .count = CONTENDERS,                   \
                              .in_shared = (shared)));                                                   \
        assert_ok(weft_free(test_queue, values_));                                                       \
        take_back(on_host, cells_, sizeof(on_host));                                                     \
    } while (0)

/* `sum_type` adds without overflow or rounding, or wraps as `type` does. Exchanges lose no value: those that
 * came back, with the one left behind, add up to all of them. */
#define EXPECT_NUMBER_CELLS(type, sum_type, cells, values)                                          \
    do {                                                                                            \
        sum_type sum = 0;                                                                           \
        type least = (values)[0], greatest = (values)[0];                                           \
        for (int i = 0; i < CONTENDERS; i++) {                                                      \
            sum += (sum_type)(values)[i];                                                           \
            least = (values)[i] < least ? (values)[i] : least;                                      \
            greatest = (values)[i] > greatest ? (values)[i] : greatest;                             \
        }                                                                                           \
        assert_true((cells)[CELL_ADD] == (type)sum && (cells)[CELL_SUBTRACT] == (type)(0 - sum));   \
        assert_true((cells)[CELL_MIN] == least && (cells)[CELL_MAX] == greatest);                   \
        assert_true((type)((sum_type)(cells)[CELL_EXCHANGE] + (sum_type)(cells)[CELL_EXCHANGED]) == \
                    (type)sum);                                                                     \
        assert_true((cells)[CELL_COMPARE] == CONTENDERS && (cells)[CELL_STORE] == 7);               \
    } while (0)

/* Some bits are always set and some never, so that `and` and `or` have something to keep. */
#define ALWAYS_SET UINT64_C(0x0010020000400801)
#define NEVER_SET UINT64_C(0x0200100008002040)

#define DEFINE_INTEGER_TEST(type)                                                                         \
    static void contend_with_##type(bool in_shared) {                                                     \
        type values[CONTENDERS];                                                                          \
        uint64_t random = 1, parity = 0;                                                                  \
        for (int i = 0; i < CONTENDERS; i++) {                                                            \
            values[i] = (type)((next_random(&random) | ALWAYS_SET) & ~NEVER_SET);                         \
            parity ^= (uint64_t)values[i];                                                                \
        }                                                                                                 \
        type cells[CELL_COUNT] = {[CELL_MIN] = values[0], [CELL_MAX] = values[0], [CELL_AND] = (type)-1}; \
        RUN_CONTEND(type, cells, values, in_shared);                                                      \
        EXPECT_NUMBER_CELLS(type, uint64_t, cells, values);                                               \
        assert_true(cells[CELL_AND] == (type)ALWAYS_SET && cells[CELL_OR] == (type)~NEVER_SET);           \
        assert_true(cells[CELL_XOR] == (type)parity);                                                     \
    }

#define DEFINE_FLOATING_TEST(type)                                                \
    static void contend_with_##type(bool in_shared) {                             \
        type values[CONTENDERS];                                                  \
        uint64_t random = 1;                                                      \
        for (int i = 0; i < CONTENDERS; i++)                                      \
            values[i] = (type)((int)(next_random(&random) % 4001) - 2000) / 4;    \
        type cells[CELL_COUNT] = {[CELL_MIN] = INFINITY, [CELL_MAX] = -INFINITY}; \
        RUN_CONTEND(type, cells, values, in_shared);                              \
        EXPECT_NUMBER_CELLS(type, double, cells, values);                         \
    }

DEFINE_INTEGER_TEST(int32_t)
DEFINE_INTEGER_TEST(uint32_t)
DEFINE_INTEGER_TEST(int64_t)
DEFINE_INTEGER_TEST(uint64_t)
DEFINE_FLOATING_TEST(float)
DEFINE_FLOATING_TEST(double)

static void contend_with_every_type(bool in_shared) {
    contend_with_int32_t(in_shared);
    contend_with_uint32_t(in_shared);
    contend_with_int64_t(in_shared);
    contend_with_uint64_t(in_shared);
    contend_with_float(in_shared);
    contend_with_double(in_shared);
}

TEST(no_update_of_global_memory_is_lost) {
    contend_with_every_type(false);
}

TEST(no_update_of_shared_memory_is_lost) {
    contend_with_every_type(true);
}

static void expect_same(double actual, double expected) {
    if (isnan(expected) ? !isnan(actual) : actual != expected || !signbit(actual) != !signbit(expected))
        fail_msg("%g is not %g", actual, expected);
}

TEST(min_and_max_order_zeros_and_pass_over_nans) {
    enum { NUMBERS = 8, KINDS = NUMBERS + 2 };
    const float rising[KINDS] = {-INFINITY, -3, -1, -0.0F, 0.0F, 1, 3, INFINITY, NAN, -NAN};
    meeting meetings[KINDS * KINDS];
    for (int i = 0; i < KINDS * KINDS; i++) {
        const float start = rising[i / KINDS], value = rising[i % KINDS];
        meetings[i] = (meeting){value, start, start, 0, value, start, start, 0};
    }
    meeting *on_device = device_copy_of(meetings, sizeof meetings);
    assert_ok(WEFT_LAUNCH(test_queue, meet, weft_blocks(1), .meetings = on_device, .count = KINDS * KINDS));
    take_back(meetings, on_device, sizeof meetings);
    for (int i = 0; i < KINDS * KINDS; i++) {
        const int start = i / KINDS, value = i % KINDS;
        const int lower = start < value ? start : value, higher = start + value - lower;
        const float greatest = rising[higher < NUMBERS ? higher : lower];
        expect_same(meetings[i].min, rising[lower]);
        expect_same(meetings[i].wide_min, rising[lower]);
        expect_same(meetings[i].max, greatest);
        expect_same(meetings[i].wide_max, greatest);
        expect_same(meetings[i].old, rising[start]);
        expect_same(meetings[i].wide_old, rising[start]);
    }
}

TEST(colliding_lanes_get_distinct_tickets) {
    enum { BINS = 3, EACH = 1000, COUNT = BINS * EACH };
    static uint32_t bins[COUNT], taken[COUNT];
    bool is_taken[BINS][EACH] = {0};
    for (uint32_t i = 0; i < COUNT; i++)
        bins[i] = i % BINS;
    uint32_t *counters = device_zeros(BINS * sizeof *counters), *tickets = device_zeros(sizeof taken);
    uint32_t *bins_on_device = device_copy_of(bins, sizeof bins);
    assert_ok(WEFT_LAUNCH(test_queue, take_tickets, weft_blocks(4), .counters = counters, .taken = tickets,
                          .bins = bins_on_device, .count = COUNT));
    assert_ok(weft_free(test_queue, counters));
    assert_ok(weft_free(test_queue, bins_on_device));
    take_back(taken, tickets, sizeof taken);
    for (int i = 0; i < COUNT; i++) {
        assert_in_range(taken[i], 0, EACH - 1);
        assert_false(is_taken[bins[i]][taken[i]]);
        is_taken[bins[i]][taken[i]] = true;
    }
}

TEST(the_last_block_to_finish_sums_the_others_results) {
    enum { TURNS = 10000 };
    tally result, *totals = device_zeros(sizeof result);
    for (uint32_t turn = 1; turn <= TURNS; turn++)
        assert_ok(WEFT_LAUNCH(test_queue, last_block_sums, weft_blocks(TALLY_BLOCKS), .totals = totals,
                              .turn = turn));
    take_back(&result, totals, sizeof result);
    assert_int_equal(result.wrong_sums, 0);
    assert_int_equal(result.right_sums, TURNS);
}

TEST_MAIN(cmocka_unit_test(no_update_of_global_memory_is_lost),
          cmocka_unit_test(no_update_of_shared_memory_is_lost),
          cmocka_unit_test(min_and_max_order_zeros_and_pass_over_nans),
          cmocka_unit_test(colliding_lanes_get_distinct_tickets),
          cmocka_unit_test(the_last_block_to_finish_sums_the_others_results))
