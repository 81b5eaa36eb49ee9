#ifndef SOLVER_H
#define SOLVER_H

#include <weft/launch.h>
#include <weft/schema.h>

typedef struct entry {
    uint32_t column;
    float value;
} entry;

/* The sparse matrix A, row by row. */
#define MATRIX(SCALAR, COLUMN, JAGGED) JAGGED(entry, entries)
WEFT_TABLE(matrix, MATRIX, WEFT_SOA);

/* The squared norm of the residual, before even and before odd iterations. */
typedef double norm_pair[2];

/* `image` is A times the direction, and `term` what the next dot product sums. */
/* clang-format off */
#define VECTORS(SCALAR, COLUMN, JAGGED) \
    SCALAR(norm_pair, norms) SCALAR(double, curvature) \
    COLUMN(double, solution) COLUMN(double, residual) COLUMN(double, direction) COLUMN(double, image) \
    COLUMN(double, term)
/* clang-format on */
WEFT_TABLE(vectors, VECTORS, WEFT_SOA);

#define MULTIPLY(VALUE, POINTER, VIEW) \
    VIEW(vectors, vectors)             \
    VIEW(matrix_const, matrix)
WEFT_DECLARE_KERNEL(multiply, MULTIPLY);

#define UPDATE(VALUE, POINTER, VIEW) \
    VIEW(vectors, vectors)           \
    VALUE(int, parity)
WEFT_DECLARE_KERNEL(descend, UPDATE);
WEFT_DECLARE_KERNEL(turn, UPDATE);

#endif
