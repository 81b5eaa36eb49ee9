#include <weft/array.h>
#include <weft/kernel.h>

WEFT_ARRAY(plane, float, 2, WEFT_CONTIGUOUS);

typedef struct WEFT_ALIGNED(16) quad {
    float of[4];
} quad;

WEFT_CONSTANT float weights[4] = {1, 2, 3, 4};

WEFT_FUNCTION float weigh(WEFT_IN_CONSTANT float *table, const float *values) {
    float sum = 0;
    WEFT_UNROLL
    for (int k = 0; k < 4; k++)
        sum += table[k] * values[k];
    return sum;
}

/* Row `lane` of `rows` gets its weighted sum, its lane's x and y, and whether any row's sum was above 100. */
WEFT_DEFINE_KERNEL_WITH(weigh_rows, block, arg, 32, weft_no_shared, unused, VIEW(plane, rows)) {
    WEFT_LANE_STATE(quad, own);
    weft_flag is_large = {0};
    WEFT_EACH_LANE(block, lane, own) {
        weft_load_16(own.of, &weft_element(arg.rows, lane, 0));
        own.of[0] = weigh(weights, own.of);
        weft_flag_raise(&is_large, own.of[0] > 100);
    }
    const bool any_is_large = weft_barrier_any(block, &is_large);
    WEFT_EACH_LANE_2D(block, x, y, 8, own) {
        own.of[1] = (float)x, own.of[2] = (float)y, own.of[3] = any_is_large;
        weft_store_16(&weft_element(arg.rows, y * 8 + x, 0), own.of);
    }
}

WEFT_DEFINE_KERNEL(count_visits, block, arg, VIEW(plane, rows)) {
    WEFT_FOR_2D(block, x, y, weft_extent(arg.rows, 1), weft_extent(arg.rows, 0))
        weft_element(arg.rows, y, x) += 1;
}

WEFT_DEFINE_KERNEL(clear_interior, block, arg, VIEW(plane, rows)) {
    WEFT_FOR_INTERIOR_2D(block, x, y, 4, 16, 1)
        weft_element(arg.rows, y, x) = 0;
    WEFT_FOR_INTERIOR_3D(block, x, y, z, 4, 4, 3, 1)
        weft_element(arg.rows, 16 * z + y, x) = -1;
}

/* Sums the first i values of row i, until the sum passes 20. */
WEFT_DEFINE_KERNEL(sum_rows, block, arg, VIEW(plane_const, rows), POINTER(float, sums)) {
    WEFT_ROW_GROUPS(block, weft_extent(arg.rows, 0)) {
        WEFT_ROW_STATE(float, sum);
        weft_prefetch(arg.sums);
        WEFT_ROW_STEPS(block, i, turn, 0, weft_min((int)i, 4)) {
            WEFT_ROW_FETCH(block, i, float, next, weft_read_only(&weft_element(arg.rows, i, turn)));
            WEFT_EACH_ROW(block, i, sum, next) {
                sum += next;
                if (sum > 20)
                    weft_stop_steps(turn);
            }
        }
        WEFT_EACH_ROW(block, i, sum)
            arg.sums[i] = sum;
    }
}

WEFT_DEFINE_KERNEL(use_matrices, block, arg, POINTER(float, results)) {
    WEFT_ONCE(block) {
        float a[2][2], b[2][2], c[WEFT_SYMMETRIC(2)] = {4, 0, 16}, d[WEFT_SYMMETRIC(2)], v[2] = {1, 2};
        weft_matrix_identity(a);
        a[0][1] = 2;
        weft_matrix_transpose(b, a);
        weft_matrix_multiply(b, a, b);
        arg.results[0] = b[0][0];
        weft_matrix_multiply_transposed(b, a, a);
        arg.results[1] = b[0][0];
        arg.results[2] = weft_matrix_invert(b, a) ? b[0][1] : 0;
        arg.results[3] = weft_symmetric_form(c, v);
        arg.results[4] = weft_symmetric_invert(d, c) ? weft_symmetric_at(d, 1, 1) : 0;
        weft_symmetric_transform(d, a, c);
        weft_symmetric_update(d, -1, a, a);
        weft_symmetric_expand(b, d);
        arg.results[5] = b[0][1];
        weft_symmetric_multiply(b, a, c);
        weft_matrix_apply(v, b, v);
        if (weft_cholesky(d, c))
            weft_cholesky_solve(v, d, v);
        WEFT_UNROLL_BY(2)
        for (int k = 0; k < 2; k++)
            arg.results[6 + k] = v[k];
    }
}
