#include <weft/kernel.h>
#include <weft/schema.h>

#define PICKED(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, origin)           \
    COLUMN(float, weight)              \
    JAGGED(uint32_t, digits)
WEFT_TABLE(picked, PICKED, WEFT_TILED);
WEFT_TABLE(picked_on_host, PICKED, WEFT_AOS);

/* Appends a row, with up to six values, for every third word or so. */
WEFT_DEFINE_KERNEL(pick_words, block, arg, VIEW(picked, picked), POINTER(const uint32_t, words),
                   VALUE(uint64_t, count)) {
    WEFT_FOR(block, i, arg.count) {
        const uint32_t word = arg.words[i];
        if (word % 3 != 0)
            continue;
        const weft_index row = weft_append(arg.picked), length = word % 7;
        if (weft_fits(arg.picked, row)) {
            weft_at(arg.picked, origin, row) = (uint32_t)i;
            weft_at(arg.picked, weight, row) = (float)word;
        }
        if (weft_reserve_values(arg.picked, digits, row, length))
            for (weft_index k = 0; k < length; k++)
                weft_value(arg.picked, digits, row, k) = word >> k;
    }
}
