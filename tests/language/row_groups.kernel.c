#include <weft/kernel.h>
#include <weft/schema.h>

typedef struct WEFT_ALIGNED(16) sample {
    float value, weight;
    int32_t repeats, is_last;
} sample;

#define SERIES(SCALAR, COLUMN, JAGGED) \
    COLUMN(float, start)               \
    COLUMN(float, mean)                \
    COLUMN(int32_t, turns)             \
    JAGGED(sample, samples)
WEFT_TABLE(series, SERIES, WEFT_TILED);

typedef struct tally {
    float mean;
    int32_t turns;
} tally;

/* The order of the samples matters to this. */
WEFT_FUNCTION void blend(tally *sum, sample next) {
    sum->mean += (next.value - sum->mean) * next.weight;
    sum->turns++;
}

WEFT_FUNCTION void blend_rows(weft_block block, series_view rows, int32_t first) {
    WEFT_ROW_GROUPS(block, weft_rows(rows)) {
        WEFT_ROW_STATE(tally, sum);
        WEFT_EACH_ROW(block, i, sum)
            sum.mean = weft_at(rows, start, i);
        WEFT_ROW_STEPS(block, i, step, first, weft_count(rows, samples, i)) {
            WEFT_ROW_FETCH(block, i, sample, next, weft_value(rows, samples, i, step));
            WEFT_EACH_ROW(block, i, sum, next)
                blend(&sum, next);
        }
        weft_barrier(block);
        WEFT_EACH_ROW(block, i, sum) {
            weft_at(rows, mean, i) = sum.mean;
            weft_at(rows, turns, i) = sum.turns;
        }
    }
}

WEFT_DEFINE_KERNEL(blend_all, block, arg, VIEW(series, rows), VALUE(int32_t, first)) {
    blend_rows(block, arg.rows, arg.first);
}

/*
 * Goes backwards through a row until a sample says that it is the last, and blends each as often as it asks.
 * The inner steps stop at every third turn, which must not end the outer ones.
 */
WEFT_DEFINE_KERNEL_WITH(blend_nested, block, arg, 64, weft_no_shared, unused, VIEW(series, rows)) {
    WEFT_ROW_GROUPS(block, weft_rows(arg.rows)) {
        WEFT_ROW_STATE(tally, sum);
        WEFT_ROW_STATE(int32_t, left);
        WEFT_EACH_ROW(block, i, left)
            left = (int32_t)weft_count(arg.rows, samples, i);
        WEFT_ROW_STEPS(block, i, step, 0, left, left) {
            WEFT_ROW_FETCH(block, i, sample, next, weft_value(arg.rows, samples, i, left - 1), left);
            WEFT_ROW_STEPS(block, i, repeat, 0, next.repeats, next) {
                WEFT_EACH_ROW(block, i, sum, next) {
                    blend(&sum, next);
                    if (sum.turns % 3 == 0)
                        weft_stop_steps(repeat);
                }
            }
            WEFT_EACH_ROW(block, i, next, left) {
                left--;
                if (!next.is_last)
                    continue;
                weft_stop_steps(step);
            }
            WEFT_EACH_ROW(block, i, sum)
                sum.mean += 1;
        }
        WEFT_EACH_ROW(block, i, sum) {
            weft_at(arg.rows, mean, i) = sum.mean;
            weft_at(arg.rows, turns, i) = sum.turns;
        }
    }
}
