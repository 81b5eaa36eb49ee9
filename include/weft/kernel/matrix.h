/**
 * Small matrices of float or double, up to 6 by 6. They stay in registers on a GPU and vectorise across lanes
 * on a CPU, and results have the same bits on every device.
 *
 * Operands are local C arrays, or such members of a local struct, and their types give their sizes:
 *
 *     float a[2][5];                  a matrix of 2 rows and 5 columns
 *     float v[5];                     a vector
 *     float c[WEFT_SYMMETRIC(5)];     a symmetric matrix
 *
 * An array that is a helper's parameter has lost its size, so pass a struct, or a pointer to the whole array.
 * The compiler refuses sizes that do not match, and floats beside doubles. A result may be an operand too.
 *
 * Sums run over rising indices with weft_fma. No test for zero is made, so write a very sparse product out by
 * hand.
 */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_MATRIX_H
#define WEFT_KERNEL_MATRIX_H

/** The most rows or columns that a matrix may have. */
enum { WEFT_MAX_MATRIX_SIZE = 6 };

/** The length of a symmetric or lower triangular matrix of `size` rows: its lower triangle, row by row. */
#define WEFT_SYMMETRIC(size) ((size) * ((size) + 1) / 2)

/** An element of a symmetric matrix, on either side of the diagonal, as an lvalue. */
#define weft_symmetric_at(symmetric, row, column) (symmetric)[weft_detail_packed(row, column)]

#include "../detail/matrix/sizes.h"

/** Sets `out` to ones on the diagonal and zeros elsewhere. */
#define weft_matrix_identity(out) \
    WEFT_DETAIL_MATRIX(identity, (out)[0][0], WEFT_DETAIL_IS_SMALL(out), (out)[0], WEFT_DETAIL_SHAPE(out))

/** out = a^T */
#define weft_matrix_transpose(out, a)                                                               \
    WEFT_DETAIL_MATRIX(transpose, (out)[0][0],                                                      \
                       WEFT_DETAIL_SAME_TYPE((out)[0][0], (a)[0][0]) &&                             \
                           WEFT_DETAIL_HAS_SHAPE(out, WEFT_DETAIL_WIDTH(a), WEFT_DETAIL_HEIGHT(a)), \
                       (out)[0], (a)[0], WEFT_DETAIL_SHAPE(a))

/** out = a b */
#define weft_matrix_multiply(out, a, b)                                                                   \
    WEFT_DETAIL_MATRIX(                                                                                   \
        multiply, (out)[0][0],                                                                            \
        WEFT_DETAIL_SAME_TYPE((out)[0][0], (a)[0][0]) && WEFT_DETAIL_SAME_TYPE((out)[0][0], (b)[0][0]) && \
            WEFT_DETAIL_HAS_SHAPE(a, WEFT_DETAIL_HEIGHT(out), WEFT_DETAIL_HEIGHT(b)) &&                   \
            WEFT_DETAIL_HAS_SHAPE(b, WEFT_DETAIL_WIDTH(a), WEFT_DETAIL_WIDTH(out)),                       \
        (out)[0], (a)[0], (b)[0], WEFT_DETAIL_SHAPE(a), WEFT_DETAIL_WIDTH(out), WEFT_DETAIL_AS_IT_IS)

/** out = a b^T */
#define weft_matrix_multiply_transposed(out, a, b)                                                        \
    WEFT_DETAIL_MATRIX(                                                                                   \
        multiply, (out)[0][0],                                                                            \
        WEFT_DETAIL_SAME_TYPE((out)[0][0], (a)[0][0]) && WEFT_DETAIL_SAME_TYPE((out)[0][0], (b)[0][0]) && \
            WEFT_DETAIL_HAS_SHAPE(a, WEFT_DETAIL_HEIGHT(out), WEFT_DETAIL_WIDTH(b)) &&                    \
            WEFT_DETAIL_HAS_SHAPE(b, WEFT_DETAIL_WIDTH(out), WEFT_DETAIL_WIDTH(a)),                       \
        (out)[0], (a)[0], (b)[0], WEFT_DETAIL_SHAPE(a), WEFT_DETAIL_WIDTH(out), WEFT_DETAIL_TRANSPOSED)

/** out = a vector */
#define weft_matrix_apply(out, a, vector)                                                                 \
    WEFT_DETAIL_MATRIX(multiply, (out)[0],                                                                \
                       WEFT_DETAIL_SAME_TYPE((out)[0], (a)[0][0]) &&                                      \
                           WEFT_DETAIL_SAME_TYPE((out)[0], (vector)[0]) &&                                \
                           WEFT_DETAIL_HAS_SHAPE(a, WEFT_DETAIL_HEIGHT(out), WEFT_DETAIL_HEIGHT(vector)), \
                       out, (a)[0], vector, WEFT_DETAIL_SHAPE(a), 1, WEFT_DETAIL_AS_IT_IS)

/**
 * Inverts a square matrix by Gauss-Jordan elimination with partial pivoting. Returns false, and leaves
 * nothing of use in `out`, if a pivot is zero or not finite.
 */
#define weft_matrix_invert(out, a)                                                                     \
    WEFT_DETAIL_MATRIX(invert, (out)[0][0],                                                            \
                       WEFT_DETAIL_SAME_TYPE((out)[0][0], (a)[0][0]) &&                                \
                           WEFT_DETAIL_HAS_SHAPE(out, WEFT_DETAIL_HEIGHT(a), WEFT_DETAIL_HEIGHT(a)) && \
                           WEFT_DETAIL_HAS_SHAPE(a, WEFT_DETAIL_HEIGHT(a), WEFT_DETAIL_HEIGHT(a)),     \
                       (out)[0], (a)[0], WEFT_DETAIL_HEIGHT(a))

/** Writes a symmetric matrix out as a square one. */
#define weft_symmetric_expand(out, symmetric)                                                     \
    WEFT_DETAIL_MATRIX(                                                                           \
        expand, (out)[0][0],                                                                      \
        WEFT_DETAIL_SAME_TYPE((out)[0][0], (symmetric)[0]) &&                                     \
            WEFT_DETAIL_HAS_SHAPE(out, WEFT_DETAIL_SIDE(symmetric), WEFT_DETAIL_SIDE(symmetric)), \
        (out)[0], symmetric, WEFT_DETAIL_HEIGHT(out))

/** out = a symmetric */
#define weft_symmetric_multiply(out, a, symmetric)                                                           \
    WEFT_DETAIL_MATRIX(multiply, (out)[0][0],                                                                \
                       WEFT_DETAIL_SAME_TYPE((out)[0][0], (a)[0][0]) &&                                      \
                           WEFT_DETAIL_SAME_TYPE((out)[0][0], (symmetric)[0]) &&                             \
                           WEFT_DETAIL_HAS_SHAPE(a, WEFT_DETAIL_HEIGHT(out), WEFT_DETAIL_SIDE(symmetric)) && \
                           WEFT_DETAIL_WIDTH(out) == WEFT_DETAIL_WIDTH(a),                                   \
                       (out)[0], (a)[0], symmetric, WEFT_DETAIL_SHAPE(a), WEFT_DETAIL_WIDTH(a),              \
                       WEFT_DETAIL_PACKED)

/** out = a symmetric a^T, which is symmetric: how a covariance passes through a Jacobian. */
#define weft_symmetric_transform(out, a, symmetric)                                                      \
    WEFT_DETAIL_MATRIX(transform, (out)[0],                                                              \
                       WEFT_DETAIL_SAME_TYPE((out)[0], (a)[0][0]) &&                                     \
                           WEFT_DETAIL_SAME_TYPE((out)[0], (symmetric)[0]) &&                            \
                           WEFT_DETAIL_HAS_SHAPE(a, WEFT_DETAIL_SIDE(out), WEFT_DETAIL_SIDE(symmetric)), \
                       out, (a)[0], symmetric, WEFT_DETAIL_SHAPE(a))

/** symmetric += factor a b^T, for a product that is symmetric. Only its lower triangle is computed. */
#define weft_symmetric_update(symmetric, factor, a, b)                                                    \
    WEFT_DETAIL_MATRIX(update, (symmetric)[0],                                                            \
                       WEFT_DETAIL_SAME_TYPE((symmetric)[0], (a)[0][0]) &&                                \
                           WEFT_DETAIL_SAME_TYPE((symmetric)[0], (b)[0][0]) &&                            \
                           WEFT_DETAIL_HAS_SHAPE(a, WEFT_DETAIL_SIDE(symmetric), WEFT_DETAIL_WIDTH(b)) && \
                           WEFT_DETAIL_HEIGHT(b) == WEFT_DETAIL_HEIGHT(a),                                \
                       symmetric, factor, (a)[0], (b)[0], WEFT_DETAIL_SHAPE(a))

/** Returns vector^T symmetric vector, such as a residual's chi-square. */
#define weft_symmetric_form(symmetric, vector)                                        \
    WEFT_DETAIL_MATRIX(form, (symmetric)[0],                                          \
                       WEFT_DETAIL_SAME_TYPE((symmetric)[0], (vector)[0]) &&          \
                           WEFT_DETAIL_SIDE(symmetric) == WEFT_DETAIL_HEIGHT(vector), \
                       symmetric, vector, WEFT_DETAIL_HEIGHT(vector))

/** Inverts a matrix. Returns false, and leaves nothing of use in `out`, unless it is positive definite. */
#define weft_symmetric_invert(out, symmetric)                             \
    WEFT_DETAIL_MATRIX(invert_definite, (out)[0],                         \
                       WEFT_DETAIL_SAME_TYPE((out)[0], (symmetric)[0]) && \
                           WEFT_DETAIL_ARE_PACKED_ALIKE(out, symmetric),  \
                       out, symmetric, WEFT_DETAIL_SIDE(out))

/**
 * Finds the packed triangle for which lower lower^T = symmetric. Returns false, and leaves nothing of use in
 * `lower`, unless `symmetric` is positive definite.
 */
#define weft_cholesky(lower, symmetric)                                     \
    WEFT_DETAIL_MATRIX(cholesky, (lower)[0],                                \
                       WEFT_DETAIL_SAME_TYPE((lower)[0], (symmetric)[0]) && \
                           WEFT_DETAIL_ARE_PACKED_ALIKE(lower, symmetric),  \
                       lower, symmetric, WEFT_DETAIL_SIDE(lower))

/** Solves lower lower^T out = vector, with the triangle from weft_cholesky. */
#define weft_cholesky_solve(out, lower, vector)                                     \
    WEFT_DETAIL_MATRIX(solve, (out)[0],                                             \
                       WEFT_DETAIL_SAME_TYPE((out)[0], (lower)[0]) &&               \
                           WEFT_DETAIL_SAME_TYPE((out)[0], (vector)[0]) &&          \
                           WEFT_DETAIL_SIDE(lower) == WEFT_DETAIL_HEIGHT(vector) && \
                           WEFT_DETAIL_HEIGHT(out) == WEFT_DETAIL_HEIGHT(vector),   \
                       out, lower, vector, WEFT_DETAIL_HEIGHT(vector))

#endif
