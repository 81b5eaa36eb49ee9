/* Small matrices: their values against plain loops in long double, and their bits against the host's. */
#include "matrix.kernel.c"

#include "scopes/transfer.h"

#include <math.h>
#include <string.h>

/* The first cases are ordinary. One needs its rows swapped, and the last is singular and indefinite. */
enum { CASES = 20, NEEDS_PIVOTING = CASES - 2, SINGULAR = CASES - 1 };

#define EACH(index, count) for (int index = 0; index < (count); index++)

/* Expects `actual` to be the sum of `term` over k below `count`. */
#define EXPECT_SUM(actual, count, term)                                     \
    do {                                                                    \
        long double sum = 0;                                                \
        EACH(k, count) sum += (long double)(term);                          \
        assert_true(fabsl(sum - (actual)) <= tolerance * (1 + fabsl(sum))); \
    } while (0)

static double next_element(uint64_t *random) {
    return (double)(next_random(random) % 2001) / 1000 - 1;
}

#define DEFINE_TEST(name, m, n, allowed_error)                                                              \
    static void name##_fill(name##_case *c, int which) {                                                    \
        uint64_t random = (uint64_t)which + 7;                                                              \
        memset(c, 0, sizeof *c);                                                                            \
        EACH(column, n) {                                                                                   \
            EACH(row, m) c->a[row][column] = next_element(&random);                                         \
            EACH(row, n) {                                                                                  \
                const bool is_large = which == NEEDS_PIVOTING ? row == (column + 1) % (n) : row == column;  \
                const bool is_zero = which == SINGULAR                                                      \
                                         ? column == (n)-1                                                  \
                                         : which == NEEDS_PIVOTING && row == column && !is_large;           \
                c->squared[row][column] = c->b[row][column] =                                               \
                    is_zero ? 0 : next_element(&random) + 7 * is_large;                                     \
                weft_symmetric_at(c->symmetric, row, column) = next_element(&random) + 7 * (row == column); \
            }                                                                                               \
            c->vector[column] = next_element(&random);                                                      \
        }                                                                                                   \
        weft_symmetric_at(c->symmetric, (n)-1, (n)-1) *= which == SINGULAR ? -1 : 1;                        \
        memcpy(c->updated, c->symmetric, sizeof c->symmetric);                                              \
        memcpy(c->lower, c->symmetric, sizeof c->symmetric);                                                \
    }                                                                                                       \
    static void name##_expect_products(const name##_case *c, double tolerance) {                            \
        EACH(row, m) {                                                                                      \
            EACH(column, n) {                                                                               \
                assert_true(c->identity[row][column] == (row == column));                                   \
                assert_true(c->transpose[column][row] == c->a[row][column]);                                \
                EXPECT_SUM(c->product[row][column], n, c->a[row][k] * c->b[k][column]);                     \
                EXPECT_SUM(c->by_transpose[row][column], n, c->a[row][k] * c->b[column][k]);                \
                EXPECT_SUM(c->by_symmetric[row][column], n, c->a[row][k] * c->square[k][column]);           \
            }                                                                                               \
            EACH(column, m)                                                                                 \
            EXPECT_SUM(weft_symmetric_at(c->transformed, row, column), n,                                   \
                       c->by_symmetric[row][k] * c->a[column][k]);                                          \
            EXPECT_SUM(c->applied[row], n, c->a[row][k] * c->vector[k]);                                    \
        }                                                                                                   \
        EXPECT_SUM(c->form, (n) * (n),                                                                      \
                   c->vector[k / (n)] * c->square[k / (n)][k % (n)] * c->vector[k % (n)]);                  \
    }                                                                                                       \
    static void name##_expect_squares(const name##_case *c, double tolerance) {                             \
        EACH(row, n) {                                                                                      \
            EACH(column, n) {                                                                               \
                assert_true(c->square[row][column] ==                                                       \
                            c->symmetric[row > column ? row * (row + 1) / 2 + column                        \
                                                      : column * (column + 1) / 2 + row]);                  \
                EXPECT_SUM(c->squared[row][column], n, c->b[row][k] * c->b[k][column]);                     \
                EXPECT_SUM(weft_symmetric_at(c->updated, row, column) - c->square[row][column], m,          \
                           -2 * c->a[k][row] * c->a[k][column]);                                            \
                EXPECT_SUM(row == column, n, c->inverse[row][k] * c->b[k][column]);                         \
                EXPECT_SUM(row == column, n,                                                                \
                           weft_symmetric_at(c->symmetric_inverse, row, k) * c->square[k][column]);         \
                EXPECT_SUM(c->square[row][column], (row < column ? row : column) + 1,                       \
                           weft_symmetric_at(c->lower, row, k) * weft_symmetric_at(c->lower, column, k));   \
            }                                                                                               \
            EXPECT_SUM(c->vector[row], n, c->square[row][k] * c->solution[k]);                              \
        }                                                                                                   \
    }                                                                                                       \
    TEST(name##_matrices_are_right_and_have_the_bits_of_the_host) {                                         \
        name##_case cases[CASES], on_host;                                                                  \
        EACH(which, CASES) name##_fill(&cases[which], which);                                               \
        name##_case *on_device = device_copy_of(cases, sizeof cases);                                       \
        assert_ok(WEFT_LAUNCH(test_queue, name, weft_cover(CASES), .cases = on_device, .count = CASES));    \
        take_back(cases, on_device, sizeof cases);                                                          \
        EACH(which, CASES) {                                                                                \
            const name##_case *c = &cases[which];                                                           \
            assert_int_equal((int)(c->is_regular + c->is_definite + c->has_factor),                         \
                             which == SINGULAR ? 0 : 3);                                                    \
            name##_expect_products(c, allowed_error);                                                       \
            if (which == SINGULAR)                                                                          \
                continue;                                                                                   \
            name##_expect_squares(c, allowed_error);                                                        \
            name##_fill(&on_host, which);                                                                   \
            name##_evaluate(&on_host);                                                                      \
            assert_memory_equal(c, &on_host, sizeof on_host);                                               \
        }                                                                                                   \
    }

DEFINE_TEST(single, 1, 1, 3e-6)
DEFINE_TEST(tall, 4, 3, 6e-15)
DEFINE_TEST(wide, 2, 6, 3e-6)

TEST_MAIN(cmocka_unit_test(single_matrices_are_right_and_have_the_bits_of_the_host),
          cmocka_unit_test(tall_matrices_are_right_and_have_the_bits_of_the_host),
          cmocka_unit_test(wide_matrices_are_right_and_have_the_bits_of_the_host))
