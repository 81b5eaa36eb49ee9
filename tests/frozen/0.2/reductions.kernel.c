#include <weft/kernel.h>
#include <weft/schema.h>

#define SAMPLES(SCALAR, COLUMN, JAGGED) JAGGED(int32_t, values)
WEFT_TABLE(samples, SAMPLES, WEFT_SOA);

typedef struct tally {
    int32_t sum, greatest;
} tally;

WEFT_FUNCTION tally tally_of(int32_t value) {
    const tally one = {value, value};
    return one;
}

/* For values that are not negative. */
WEFT_FUNCTION tally join(tally left, tally right) {
    const tally both = {left.sum + right.sum, weft_max(left.greatest, right.greatest)};
    return both;
}

WEFT_DEFINE_REDUCTION(tally_values, i, arg, tally, join, {0}, POINTER(const int32_t, values)) {
    return tally_of(arg.values[i]);
}

#define FROM_FIRST(VALUE, POINTER, VIEW) VALUE(int32_t, first)
WEFT_DECLARE_REDUCTION(tally_numbers, tally, FROM_FIRST);
WEFT_REDUCTION(tally_numbers, i, arg, join, {0}) {
    return tally_of(arg.first + (int32_t)i);
}

WEFT_DEFINE_KERNEL(tally_rows, block, arg, VIEW(samples_const, rows), POINTER(tally, tallies)) {
    WEFT_BLOCKS(block, row, weft_rows(arg.rows)) {
        const tally all = WEFT_BLOCK_REDUCE(block, i, weft_count(arg.rows, values, row),
                                            tally_of(weft_value(arg.rows, values, row, i)), join, {0});
        WEFT_ONCE(block)
            arg.tallies[row] = all;
    }
}
