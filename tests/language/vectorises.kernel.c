/* The forms that docs/fast-kernels.md says a CPU vectorises. vectorises.sh looks for the marked loops. */
#include <weft/array.h>
#include <weft/kernel.h>
#include <weft/schema.h>

typedef struct WEFT_ALIGNED(16) point {
    double x, y;
} point;

#define PATHS(SCALAR, COLUMN, JAGGED) \
    COLUMN(float, in)                 \
    COLUMN(float, out)                \
    JAGGED(point, points)
WEFT_TABLE(paths, PATHS, WEFT_TILED);

WEFT_DEFINE_KERNEL(draw, block, arg, VIEW(paths, rows)) {
    WEFT_FOR(block, i, weft_rows(arg.rows)) /* vectorises */
        weft_at(arg.rows, out, i) = weft_at(arg.rows, in, i) > 0 ? weft_random_uniform(1, i, 0) : 0;
}

WEFT_ARRAY(field, float, 3, WEFT_CONTIGUOUS);

WEFT_DEFINE_KERNEL(smooth, block, arg, VIEW(field_const, in), VIEW(field, out), VALUE(int32_t, side)) {
    WEFT_FOR_INTERIOR_3D(block, x, y, z, arg.side, arg.side, arg.side, 1) /* vectorises */
        weft_element(arg.out, z, y, x) =
            weft_element(arg.in, z - 1, y, x + 1) + weft_element(arg.in, z, y + 1, x);
}

WEFT_DEFINE_KERNEL(pull, block, arg, POINTER(const float, x), POINTER(float, sums), VALUE(int32_t, tiles)) {
    WEFT_LANE_STATE(float, sum);
    for (int tile = 0; tile < arg.tiles; tile++) {
        WEFT_EACH_LANE(block, lane, sum) /* vectorises */
            for (int k = 0; k < 128; k++)
                sum += weft_rsqrt(arg.x[tile * 128 + k] + sum);
    }
    WEFT_EACH_LANE(block, lane, sum)
        arg.sums[lane] = sum;
}

typedef struct filter {
    double covariance[WEFT_SYMMETRIC(2)], chi2;
} filter;

WEFT_DEFINE_KERNEL(follow, block, arg, VIEW(paths, rows)) {
    WEFT_ROW_GROUPS(block, weft_rows(arg.rows)) {
        WEFT_ROW_STATE(filter, state);
        WEFT_ROW_STEPS(block, i, step, 0, weft_count(arg.rows, points, i)) {
            WEFT_ROW_FETCH(block, i, point, next, weft_value(arg.rows, points, i, step));
            WEFT_EACH_ROW(block, i, state, next) { /* vectorises */
                const double residual[2] = {next.x, next.y};
                state.covariance[0] += 1, state.covariance[2] += next.y;
                if (weft_symmetric_invert(state.covariance, state.covariance))
                    state.chi2 += weft_symmetric_form(state.covariance, residual);
            }
        }
        WEFT_EACH_ROW(block, i, state)
            weft_at(arg.rows, out, i) = (float)state.chi2;
    }
}

WEFT_FUNCTION point add(point left, point right) {
    const point both = {left.x + right.x, left.y + right.y};
    return both;
}

WEFT_DEFINE_REDUCTION(sum_moments, i, arg, point, add, {0}, POINTER(const float, x)) { /* vectorises */
    const point term = {arg.x[i], arg.x[i] * arg.x[i]};
    return term;
}

WEFT_FUNCTION int32_t checked_length(weft_block block, int32_t length) {
    if (!weft_assert(block, length <= 1000))
        length = 0;
    return length;
}

/* A helper's assertion does not make the code round it count as never run. */
WEFT_DEFINE_KERNEL(double_rows, block, arg, POINTER(float, values), POINTER(const int32_t, lengths),
                   VALUE(int32_t, rows)) {
    WEFT_BLOCKS(block, row, arg.rows) {
        const int32_t length = checked_length(block, arg.lengths[row]);
        WEFT_LANES(block, i, length) /* vectorises */
            arg.values[row * 1000 + i] *= 2;
    }
}

#define LINKS(SCALAR, COLUMN, JAGGED) \
    COLUMN(int32_t, other)            \
    COLUMN(float, x)                  \
    COLUMN(float, gap)
WEFT_TABLE(links, LINKS, WEFT_SOA);

/* A column is read through an index. */
WEFT_DEFINE_KERNEL(find_gaps, block, arg, VIEW(links, rows)) {
    WEFT_FOR(block, i, weft_rows(arg.rows)) /* vectorises */
        weft_at(arg.rows, gap, i) = weft_sqrt(weft_at(arg.rows, x, weft_at(arg.rows, other, i)));
}
