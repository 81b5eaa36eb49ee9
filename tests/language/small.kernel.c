#include <weft/kernel.h>

WEFT_DEFINE_KERNEL(without_arguments, block, arg) {
    weft_barrier(block);
}

enum { CELLS = 150 };

typedef struct line {
    int32_t values[CELLS];
} line;

/* Halves every cell until all are 0, and gives each lane's count of the rounds that changed one. */
WEFT_FUNCTION void halve(weft_block block, WEFT_SHARED line *cells, WEFT_GLOBAL const int32_t *values,
                         WEFT_GLOBAL int32_t *rounds) {
    WEFT_LANES(block, i, CELLS)
        cells->values[i] = values[i];
    weft_barrier(block);
    weft_flag changed = {0};
    int32_t count = -1;
    do {
        WEFT_LANES(block, i, CELLS) {
            weft_flag_raise(&changed, cells->values[CELLS - 1 - i]);
            cells->values[CELLS - 1 - i] /= 2;
        }
        count++;
    } while (weft_barrier_any(block, &changed));
    WEFT_LANES(block, i, CELLS)
        rounds[i] = count + cells->values[i];
}

WEFT_DEFINE_KERNEL_WITH(halve_in_warp, block, arg, 32, line, shared, POINTER(const int32_t, values),
                        POINTER(int32_t, rounds)) {
    halve(block, shared, arg.values, arg.rounds);
}

WEFT_DEFINE_KERNEL_WITH(halve_in_block, block, arg, 128, line, shared, POINTER(const int32_t, values),
                        POINTER(int32_t, rounds)) {
    halve(block, shared, arg.values, arg.rounds);
}

typedef struct WEFT_ALIGNED(16) record {
    double wide[2];
    float narrow[4];
    uint16_t shorts[3];
    uint8_t bytes[10];
} record;

enum { RECORDS = 40 };

typedef struct records {
    record of[RECORDS];
} records;

/* Copies records in reverse order, each field by other means. */
WEFT_DEFINE_KERNEL_WITH(move_records, block, arg, 32, records, shared, POINTER(const record, source),
                        POINTER(record, target)) {
    WEFT_LANES(block, i, RECORDS) {
        double wide[2];
        weft_prefetch(arg.source + i + 1);
        shared->of[i] = weft_read_only(arg.source + i);
        weft_load_16(wide, arg.source[i].wide);
        wide[1] += weft_read_only(&arg.source[i].shorts[1]) + weft_read_only(&arg.source[i].bytes[3]);
        weft_store_16(shared->of[i].wide, wide);
    }
    weft_barrier(block);
    WEFT_LANES(block, i, RECORDS) {
        float narrow[5];
        narrow[0] = weft_read_only(arg.source[RECORDS - 1 - i].narrow + 3);
        weft_load_16(narrow + 1, shared->of[RECORDS - 1 - i].narrow);
        arg.target[i] = shared->of[RECORDS - 1 - i];
        weft_store_16(arg.target[i].narrow, narrow);
    }
}

WEFT_DEFINE_KERNEL(store_four, block, arg, POINTER(float, target)) {
    const float four[4] = {1, 2, 3, 4};
    WEFT_ONCE(block)
        weft_store_16(arg.target, four);
}

WEFT_CONSTANT int32_t polynomials[2][3] = {{1, 2, 3}, {-4, 0, 5}};

WEFT_FUNCTION int32_t evaluate(WEFT_IN_CONSTANT int32_t *coefficients, int32_t x) {
    int32_t sum = 0;
    WEFT_UNROLL
    for (int power = 0; power < 3; power++)
        sum = sum * x + coefficients[power];
    return sum;
}

/* Sums a polynomial over 0 .. i - 1. */
WEFT_DEFINE_KERNEL(sum_polynomials, block, arg, POINTER(int32_t, sums), VALUE(int32_t, count)) {
    WEFT_FOR(block, i, arg.count) {
        int32_t sum = 0;
        WEFT_UNROLL_BY(WEFT_TUNE(2, 4))
        for (int32_t x = 0; x < (int32_t)i; x++)
            sum += evaluate(polynomials[i % 2], x);
        arg.sums[i] = sum;
    }
}
