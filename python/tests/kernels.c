/* The kernels of the Python tests. They are in one file, so that each device compiles once. */
#include <weft/array.h>
#include <weft/kernel.h>
#include <weft/schema.h>

WEFT_DEFINE_KERNEL(saxpy, block, arg, POINTER(float, y), POINTER(const float, x), VALUE(float, a),
                   VALUE(uint64_t, n)) {
    WEFT_FOR(block, i, arg.n)
        arg.y[i] += arg.a * arg.x[i];
}

typedef struct interval {
    float low, high;
} interval;

WEFT_DEFINE_KERNEL(store_values, block, arg, POINTER(float, out), VALUE(int8_t, small),
                   VALUE(uint32_t, lambda), VALUE(bool, flag), VALUE(interval, range), VALUE(float, over)) {
    WEFT_ONCE(block) {
        arg.out[0] = (float)arg.small;
        arg.out[1] = (float)arg.lambda;
        arg.out[2] = arg.flag;
        arg.out[3] = arg.range.high - arg.range.low;
        arg.out[4] = arg.over;
    }
}

WEFT_DEFINE_KERNEL(widen, block, arg, POINTER(interval, range)) {
    WEFT_ONCE(block)
        arg.range[0].high += 1;
}

WEFT_ARRAY(matrix, float, 2, WEFT_STRIDED);

WEFT_DEFINE_KERNEL(transpose, block, arg, VIEW(matrix, target), VIEW(matrix_const, source)) {
    WEFT_FOR_2D(block, x, y, weft_extent(arg.target, 1), weft_extent(arg.target, 0))
        weft_element(arg.target, y, x) = weft_element(arg.source, x, y);
}

#define ADD(left, right) ((left) + (right))

WEFT_DEFINE_REDUCTION(sum_of_squares, i, arg, float, ADD, 0, POINTER(const float, x)) {
    return arg.x[i] * arg.x[i];
}

#define SHOWERS(SCALAR, COLUMN, JAGGED) \
    SCALAR(float, threshold)            \
    COLUMN(int32_t, id)                 \
    JAGGED(float, energy)
WEFT_TABLE(showers, SHOWERS, WEFT_SOA);

#define TOTALS(SCALAR, COLUMN, JAGGED) \
    COLUMN(int32_t, id)                \
    COLUMN(float, total)
WEFT_TABLE(totals, TOTALS, WEFT_SOA);
WEFT_TABLE(tiled_totals, TOTALS, WEFT_TILED);

/* Appends a row for each shower whose total is above the threshold. */
WEFT_DEFINE_KERNEL(add_up, block, arg, VIEW(showers_const, showers), VIEW(totals, out)) {
    WEFT_FOR(block, i, weft_rows(arg.showers)) {
        float total = 0;
        for (weft_index k = 0; k < weft_count(arg.showers, energy, i); k++)
            total += weft_value(arg.showers, energy, i, k);
        if (total <= weft_scalar(arg.showers, threshold))
            continue;
        const weft_index row = weft_append(arg.out);
        if (weft_fits(arg.out, row)) {
            weft_at(arg.out, id, row) = weft_at(arg.showers, id, i);
            weft_at(arg.out, total, row) = total;
        }
    }
}

/* Appends nine rows, and changes its other arguments too. */
WEFT_DEFINE_KERNEL(append_nine, block, arg, VIEW(totals, out), POINTER(int32_t, calls),
                   VIEW(showers, showers)) {
    WEFT_ONCE(block) {
        arg.calls[0]++;
        weft_at(arg.showers, id, 0)++;
        for (int32_t id = 0; id < 9; id++) {
            const weft_index row = weft_append(arg.out);
            if (weft_fits(arg.out, row))
                weft_at(arg.out, id, row) = id;
        }
    }
}

WEFT_DEFINE_KERNEL(calibrate, block, arg, VIEW(showers, showers), VALUE(float, factor)) {
    WEFT_FOR(block, i, weft_rows(arg.showers))
        for (weft_index k = 0; k < weft_count(arg.showers, energy, i); k++)
            weft_value(arg.showers, energy, i, k) *= arg.factor;
}

/* Its result is the one thing that tells `serial` from the other devices. */
WEFT_DEFINE_KERNEL(tell_serial, block, arg, POINTER(int32_t, out)) {
    WEFT_ONCE(block) {
#ifdef WEFT_TARGET_SERIAL
        arg.out[1] = 1;
#else
        arg.out[1] = 2;
#endif
    }
}

/* Takes a time in proportion to `steps`, and then writes. */
WEFT_DEFINE_KERNEL(dawdle, block, arg, POINTER(float, y), VALUE(uint64_t, steps), VALUE(float, value)) {
    WEFT_ONCE(block) {
        uint32_t state = (uint32_t)arg.steps;
        for (uint64_t step = 0; step < arg.steps; step++)
            state = (state ^ state >> 7) * 2654435761U + 1;
        arg.y[1] = (float)(state & 1);
        arg.y[0] = arg.value;
    }
}
