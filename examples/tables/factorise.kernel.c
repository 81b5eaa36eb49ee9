/* Appends each composite number with its prime factors. Nobody knows in advance how many there will be. */
#include <weft/kernel.h>
#include <weft/schema.h>

#define NUMBERS(SCALAR, COLUMN, JAGGED) COLUMN(uint32_t, value)
WEFT_TABLE(numbers, NUMBERS, WEFT_SOA);

/* Try -DWEFT_LAYOUT_composites=WEFT_TILED, for the host and the kernel alike: nothing else changes. */
#define COMPOSITES(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, value)                \
    JAGGED(uint32_t, factors)
WEFT_TABLE(composites, COMPOSITES, WEFT_SOA);

enum { MAX_FACTORS = 32 };

WEFT_FUNCTION uint32_t find_factors(uint32_t value, uint32_t *factors) {
    uint32_t count = 0;
    for (uint32_t divisor = 2; divisor <= value / divisor; divisor++)
        for (; value % divisor == 0; value /= divisor)
            factors[count++] = divisor;
    if (value > 1)
        factors[count++] = value;
    return count;
}

WEFT_DEFINE_KERNEL(factorise, block, arg, VIEW(composites, found), VIEW(numbers_const, numbers)) {
    WEFT_FOR(block, i, weft_rows(arg.numbers)) {
        uint32_t value = weft_at(arg.numbers, value, i), factors[MAX_FACTORS];
        uint32_t count = find_factors(value, factors);
        if (count < 2)
            continue;
        weft_index row = weft_append(arg.found);
        if (weft_fits(arg.found, row))
            weft_at(arg.found, value, row) = value;
        if (weft_reserve_values(arg.found, factors, row, count))
            for (uint32_t position = 0; position < count; position++)
                weft_value(arg.found, factors, row, position) = factors[position];
    }
}
