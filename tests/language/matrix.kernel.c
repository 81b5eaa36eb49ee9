#include <weft/kernel.h>

/* Operands of `n` by `n` and `m` by `n`, and what every operation makes of them. */
#define DEFINE_CASE(name, real, m, n)                                                                       \
    typedef struct name##_case {                                                                            \
        real a[m][n], b[n][n], symmetric[WEFT_SYMMETRIC(n)], vector[n];                                     \
        real identity[m][n], transpose[n][m], product[m][n], by_transpose[m][n], applied[m], inverse[n][n]; \
        real square[n][n], by_symmetric[m][n], transformed[WEFT_SYMMETRIC(m)], updated[WEFT_SYMMETRIC(n)];  \
        real form, symmetric_inverse[WEFT_SYMMETRIC(n)], lower[WEFT_SYMMETRIC(n)], solution[n],             \
            squared[n][n];                                                                                  \
        real is_regular, is_definite, has_factor;                                                           \
    } name##_case;                                                                                          \
    WEFT_FUNCTION void name##_evaluate(name##_case *c) {                                                    \
        weft_matrix_identity(c->identity);                                                                  \
        weft_matrix_transpose(c->transpose, c->a);                                                          \
        weft_matrix_multiply(c->product, c->a, c->b);                                                       \
        weft_matrix_multiply_transposed(c->by_transpose, c->a, c->b);                                       \
        weft_matrix_apply(c->applied, c->a, c->vector);                                                     \
        c->is_regular = weft_matrix_invert(c->inverse, c->b);                                               \
        weft_symmetric_expand(c->square, c->symmetric);                                                     \
        weft_symmetric_multiply(c->by_symmetric, c->a, c->symmetric);                                       \
        weft_symmetric_transform(c->transformed, c->a, c->symmetric);                                       \
        weft_symmetric_update(c->updated, -2, c->transpose, c->transpose);                                  \
        c->form = weft_symmetric_form(c->symmetric, c->vector);                                             \
        c->is_definite = weft_symmetric_invert(c->symmetric_inverse, c->symmetric);                         \
        c->has_factor = weft_cholesky(c->lower, c->lower);                                                  \
        weft_cholesky_solve(c->solution, c->lower, c->vector);                                              \
        weft_matrix_multiply(c->squared, c->squared, c->squared);                                           \
    }                                                                                                       \
    WEFT_DEFINE_KERNEL_WITH(name, block, arg, 32, weft_no_shared, unused, POINTER(name##_case, cases),      \
                            VALUE(int32_t, count)) {                                                        \
        WEFT_FOR(block, i, arg.count) {                                                                     \
            name##_case own = arg.cases[i];                                                                 \
            name##_evaluate(&own);                                                                          \
            arg.cases[i] = own;                                                                             \
        }                                                                                                   \
    }

DEFINE_CASE(single, float, 1, 1)
DEFINE_CASE(tall, double, 4, 3)
DEFINE_CASE(wide, float, 2, 6)
