/* The matrix product, in bands of rows that stay in the cache. The loop along a row is vectorised. */
#include "plain.h"

enum { BAND = 32 };

static void multiply(const float *restrict left, const float *restrict right, float *restrict out,
                     size_t size) {
    memset(out, 0, size * size * sizeof *out);
    for (size_t band = 0; band < size; band += BAND)
        for (size_t k = 0; k < size; k++)
            for (size_t row = band; row < band + BAND; row++)
                for (size_t column = 0; column < size; column++)
                    out[row * size + column] =
                        fmaf(left[row * size + k], right[k * size + column], out[row * size + column]);
}

PROGRAM(product) {
    const product_problem *given = problem;
    TIMED(NULL)
        multiply(given->left, given->right, result, given->size);
}
