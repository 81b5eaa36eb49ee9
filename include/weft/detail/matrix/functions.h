/* Small matrices, stored row after row. This file is included once for each WEFT_DETAIL_ELEMENT. */

WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(copy)(WEFT_DETAIL_ELEMENT *out, const WEFT_DETAIL_ELEMENT *in,
                                                int count) {
    WEFT_DETAIL_UNROLLED(at, count)
        out[at] = in[at];
}

WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(identity)(WEFT_DETAIL_ELEMENT *out, int rows, int columns) {
    WEFT_DETAIL_UNROLLED(row, rows)
        WEFT_DETAIL_UNROLLED(column, columns)
            out[row * columns + column] = row == column ? 1 : 0;
}

WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(transpose)(WEFT_DETAIL_ELEMENT *out, const WEFT_DETAIL_ELEMENT *a,
                                                     int rows, int columns) {
    WEFT_DETAIL_ELEMENT result[WEFT_DETAIL_MOST_ELEMENTS];
    WEFT_DETAIL_UNROLLED(row, rows)
        WEFT_DETAIL_UNROLLED(column, columns)
            result[column * rows + row] = a[row * columns + column];
    WEFT_DETAIL_ON_MATRIX(copy, out, result, rows * columns);
}

WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(expand)(WEFT_DETAIL_ELEMENT *out,
                                                  const WEFT_DETAIL_ELEMENT *symmetric, int size) {
    WEFT_DETAIL_UNROLLED(row, size)
        WEFT_DETAIL_UNROLLED(column, size)
            out[row * size + column] = symmetric[weft_detail_packed(row, column)];
}

WEFT_FUNCTION WEFT_DETAIL_ELEMENT WEFT_DETAIL_FOR_MATRIX(dot)(const WEFT_DETAIL_ELEMENT *left,
                                                              const WEFT_DETAIL_ELEMENT *right, int count) {
    WEFT_DETAIL_ELEMENT sum = left[0] * right[0];
    WEFT_DETAIL_UNROLLED(at, count) {
        if (at > 0)
            sum = weft_fma(left[at], right[at], sum);
    }
    return sum;
}

WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(multiply)(WEFT_DETAIL_ELEMENT *out, const WEFT_DETAIL_ELEMENT *a,
                                                    const WEFT_DETAIL_ELEMENT *b, int rows, int inner,
                                                    int columns, int storage_of_b) {
    WEFT_DETAIL_ELEMENT result[WEFT_DETAIL_MOST_ELEMENTS], of_b[WEFT_MAX_MATRIX_SIZE];
    WEFT_DETAIL_UNROLLED(column, columns) {
        WEFT_DETAIL_UNROLLED(at, inner)
            of_b[at] = b[storage_of_b == WEFT_DETAIL_PACKED       ? weft_detail_packed(at, column)
                         : storage_of_b == WEFT_DETAIL_TRANSPOSED ? column * inner + at
                                                                  : at * columns + column];
        WEFT_DETAIL_UNROLLED(row, rows)
            result[row * columns + column] = WEFT_DETAIL_ON_MATRIX(dot, a + row * inner, of_b, inner);
    }
    WEFT_DETAIL_ON_MATRIX(copy, out, result, rows * columns);
}

/* A row of the first product is used up before the next is made, which keeps few values alive. */
WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(transform)(WEFT_DETAIL_ELEMENT *out, const WEFT_DETAIL_ELEMENT *a,
                                                     const WEFT_DETAIL_ELEMENT *symmetric, int rows,
                                                     int columns) {
    WEFT_DETAIL_ELEMENT result[WEFT_SYMMETRIC(WEFT_MAX_MATRIX_SIZE)], product[WEFT_MAX_MATRIX_SIZE];
    WEFT_DETAIL_UNROLLED(row, rows) {
        WEFT_DETAIL_ON_MATRIX(multiply, product, a + row * columns, symmetric, 1, columns, columns,
                              WEFT_DETAIL_PACKED);
        WEFT_DETAIL_UNROLLED(column, rows) {
            if (column <= row)
                result[weft_detail_packed(row, column)] =
                    WEFT_DETAIL_ON_MATRIX(dot, product, a + column * columns, columns);
        }
    }
    WEFT_DETAIL_ON_MATRIX(copy, out, result, WEFT_SYMMETRIC(rows));
}

WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(update)(WEFT_DETAIL_ELEMENT *symmetric, WEFT_DETAIL_ELEMENT factor,
                                                  const WEFT_DETAIL_ELEMENT *a, const WEFT_DETAIL_ELEMENT *b,
                                                  int rows, int columns) {
    WEFT_DETAIL_UNROLLED(row, rows)
        WEFT_DETAIL_UNROLLED(column, rows)
            WEFT_DETAIL_UNROLLED(at, columns) {
                WEFT_DETAIL_ELEMENT *const element = &symmetric[weft_detail_packed(row, column)];
                if (column <= row)
                    *element = weft_fma(factor * a[row * columns + at], b[column * columns + at], *element);
            }
}

WEFT_FUNCTION WEFT_DETAIL_ELEMENT WEFT_DETAIL_FOR_MATRIX(form)(const WEFT_DETAIL_ELEMENT *symmetric,
                                                               const WEFT_DETAIL_ELEMENT *vector, int size) {
    WEFT_DETAIL_ELEMENT form;
    WEFT_DETAIL_ON_MATRIX(transform, &form, vector, symmetric, 1, size);
    return form;
}

/* Without branches, so that the lanes of a vector can each do as they need. */
WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(swap_rows)(WEFT_DETAIL_ELEMENT *matrix, int size, int upper,
                                                     int lower, bool wanted) {
    WEFT_DETAIL_UNROLLED(column, size) {
        const WEFT_DETAIL_ELEMENT above = matrix[upper * size + column],
                                  below = matrix[lower * size + column];
        matrix[upper * size + column] = wanted ? below : above;
        matrix[lower * size + column] = wanted ? above : below;
    }
}

/* Multiplies the pivot's row by `scale`, and takes `factors[row]` times the result from each other row. */
WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(eliminate)(WEFT_DETAIL_ELEMENT *matrix, int size, int pivot,
                                                     WEFT_DETAIL_ELEMENT scale,
                                                     const WEFT_DETAIL_ELEMENT *factors) {
    WEFT_DETAIL_UNROLLED(column, size) {
        const WEFT_DETAIL_ELEMENT scaled = matrix[pivot * size + column] * scale;
        WEFT_DETAIL_UNROLLED(row, size)
            matrix[row * size + column] =
                row == pivot ? scaled : weft_fma(-factors[row], scaled, matrix[row * size + column]);
    }
}

WEFT_FUNCTION bool WEFT_DETAIL_FOR_MATRIX(invert)(WEFT_DETAIL_ELEMENT *out, const WEFT_DETAIL_ELEMENT *a,
                                                  int size) {
    WEFT_DETAIL_ELEMENT left[WEFT_DETAIL_MOST_ELEMENTS], factors[WEFT_MAX_MATRIX_SIZE];
    int is_regular = 1;
    WEFT_DETAIL_ON_MATRIX(copy, left, a, size * size);
    WEFT_DETAIL_ON_MATRIX(identity, out, size, size);
    WEFT_DETAIL_UNROLLED(pivot, size) {
        WEFT_DETAIL_UNROLLED(row, size) {
            if (row <= pivot)
                continue;
            const bool is_larger = weft_abs(left[row * size + pivot]) > weft_abs(left[pivot * size + pivot]);
            WEFT_DETAIL_ON_MATRIX(swap_rows, left, size, pivot, row, is_larger);
            WEFT_DETAIL_ON_MATRIX(swap_rows, out, size, pivot, row, is_larger);
        }
        WEFT_DETAIL_UNROLLED(row, size)
            factors[row] = left[row * size + pivot];
        const WEFT_DETAIL_ELEMENT scale = 1 / factors[pivot];
        is_regular &= weft_is_finite(factors[pivot] * scale);
        WEFT_DETAIL_ON_MATRIX(eliminate, left, size, pivot, scale, factors);
        WEFT_DETAIL_ON_MATRIX(eliminate, out, size, pivot, scale, factors);
    }
    return is_regular;
}

/*
 * The sweep operator: Gauss-Jordan elimination that keeps the matrix symmetric. Sweeping every pivot leaves
 * minus the inverse, and all pivots are positive if and only if the matrix is positive definite.
 */
WEFT_FUNCTION bool WEFT_DETAIL_FOR_MATRIX(invert_definite)(WEFT_DETAIL_ELEMENT *out,
                                                           const WEFT_DETAIL_ELEMENT *symmetric, int size) {
    WEFT_DETAIL_ELEMENT swept[WEFT_SYMMETRIC(WEFT_MAX_MATRIX_SIZE)], of_pivot[WEFT_MAX_MATRIX_SIZE];
    int is_definite = 1;
    WEFT_DETAIL_ON_MATRIX(copy, swept, symmetric, WEFT_SYMMETRIC(size));
    WEFT_DETAIL_UNROLLED(pivot, size) {
        WEFT_DETAIL_UNROLLED(row, size)
            of_pivot[row] = swept[weft_detail_packed(row, pivot)];
        const WEFT_DETAIL_ELEMENT scale = 1 / of_pivot[pivot];
        is_definite &= (scale > 0) & (scale < WEFT_INFINITY);
        WEFT_DETAIL_UNROLLED(row, size) {
            const WEFT_DETAIL_ELEMENT scaled = of_pivot[row] * scale;
            swept[weft_detail_packed(row, pivot)] = row == pivot ? -scale : scaled;
            WEFT_DETAIL_UNROLLED(column, size) {
                WEFT_DETAIL_ELEMENT *const element = &swept[weft_detail_packed(row, column)];
                if (column <= row && row != pivot && column != pivot)
                    *element = weft_fma(-scaled, of_pivot[column], *element);
            }
        }
    }
    WEFT_DETAIL_UNROLLED(row, size)
        WEFT_DETAIL_UNROLLED(column, size) {
            if (column <= row)
                out[weft_detail_packed(row, column)] = -swept[weft_detail_packed(row, column)];
        }
    return is_definite;
}

/* Each element is read before it is written, so `lower` may be `symmetric`. */
WEFT_FUNCTION bool WEFT_DETAIL_FOR_MATRIX(cholesky)(WEFT_DETAIL_ELEMENT *lower,
                                                    const WEFT_DETAIL_ELEMENT *symmetric, int size) {
    int is_definite = 1;
    WEFT_DETAIL_UNROLLED(column, size) {
        WEFT_DETAIL_ELEMENT scale = 0;
        WEFT_DETAIL_UNROLLED(row, size) {
            if (row < column)
                continue;
            WEFT_DETAIL_ELEMENT rest = symmetric[weft_detail_packed(row, column)];
            WEFT_DETAIL_UNROLLED(at, size) {
                if (at < column)
                    rest = weft_fma(-lower[weft_detail_packed(row, at)],
                                    lower[weft_detail_packed(column, at)], rest);
            }
            if (row == column) {
                is_definite &= (rest > 0) & (rest < WEFT_INFINITY);
                rest = weft_sqrt(rest);
                scale = 1 / rest;
            }
            lower[weft_detail_packed(row, column)] = row == column ? rest : rest * scale;
        }
    }
    return is_definite;
}

/* Substitutes forwards through the triangle, or backwards through its transpose. */
WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(substitute)(WEFT_DETAIL_ELEMENT *vector,
                                                      const WEFT_DETAIL_ELEMENT *lower, int size,
                                                      bool backwards) {
    WEFT_DETAIL_UNROLLED(turn, size) {
        const int row = backwards ? size - 1 - turn : turn;
        WEFT_DETAIL_UNROLLED(known, size) {
            if (backwards ? known > row : known < row)
                vector[row] = weft_fma(-lower[weft_detail_packed(row, known)], vector[known], vector[row]);
        }
        vector[row] *= 1 / lower[weft_detail_packed(row, row)];
    }
}

WEFT_FUNCTION void WEFT_DETAIL_FOR_MATRIX(solve)(WEFT_DETAIL_ELEMENT *out, const WEFT_DETAIL_ELEMENT *lower,
                                                 const WEFT_DETAIL_ELEMENT *vector, int size) {
    WEFT_DETAIL_ELEMENT result[WEFT_MAX_MATRIX_SIZE];
    WEFT_DETAIL_ON_MATRIX(copy, result, vector, size);
    WEFT_DETAIL_ON_MATRIX(substitute, result, lower, size, false);
    WEFT_DETAIL_ON_MATRIX(substitute, result, lower, size, true);
    WEFT_DETAIL_ON_MATRIX(copy, out, result, size);
}
