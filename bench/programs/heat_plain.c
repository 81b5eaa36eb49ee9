/* The heat equation, in three nested loops. */
#include "plain.h"

static void diffuse(const double *restrict before, double *restrict after, int64_t depth, int64_t height,
                    int64_t width) {
    const int64_t plane = height * width;
    for (int64_t z = 1; z < depth - 1; z++)
        for (int64_t y = 1; y < height - 1; y++)
            for (int64_t x = 1; x < width - 1; x++) {
                const double *const here = before + z * plane + y * width + x;
                const double around =
                    here[-1] + here[1] + here[-width] + here[width] + here[-plane] + here[plane];
                after[z * plane + y * width + x] = fma(0.1, around, 0.4 * *here);
            }
}

PROGRAM(heat) {
    const heat_problem *given = problem;
    memset(result, 0, given->shape[0] * given->shape[1] * given->shape[2] * sizeof(double));
    TIMED(NULL)
        diffuse(given->before, result, given->shape[0], given->shape[1], given->shape[2]);
}
