/* Each block takes a row of another length through the collectives. */
#include <weft/kernel.h>

enum { LONGEST_ROW = 300, TOP_COUNT = 5 };

typedef struct row_summary {
    float sum, least, scanned_total;
    uint32_t greatest, scanned_words;
    int32_t has_any, has_all, top_count, kept_count, top[TOP_COUNT];
} row_summary;

WEFT_FUNCTION float number_from(uint32_t word) {
    return (float)(int32_t)word * 1e-6F;
}

WEFT_FUNCTION int32_t row_length(weft_block block) {
    return (int32_t)(weft_block_index(block) * 37 % (LONGEST_ROW + 1));
}

WEFT_DEFINE_KERNEL_WITH(summarise_rows, block, arg, 96, weft_no_shared, shared,
                        POINTER(row_summary, summaries), POINTER(int32_t, kept),
                        POINTER(const uint32_t, words)) {
    const int32_t count = row_length(block);
    WEFT_GLOBAL const uint32_t *row = arg.words + weft_block_index(block) * LONGEST_ROW;
    WEFT_GLOBAL row_summary *summary = arg.summaries + weft_block_index(block);
    const float sum = WEFT_BLOCK_SUM(block, i, count, number_from(row[i]));
    const float least = WEFT_BLOCK_MIN(block, i, count, weft_float_from_bits(row[i]));
    const uint32_t greatest = WEFT_BLOCK_MAX(block, i, count, row[i]);
    const bool has_any = WEFT_BLOCK_ANY(block, i, count, row[i] % 128 == 0);
    const bool has_all = WEFT_BLOCK_ALL(block, i, count, row[i] % 256 != 1);
    const int32_t top_count = WEFT_BLOCK_TOP(block, i, count, row[i] % 50, TOP_COUNT, summary->top);
    int32_t kept_count = 0;
    WEFT_COMPACT(block, i, 0, count, row[i] % 3 == 0, arg.kept + weft_block_index(block) * LONGEST_ROW,
                 LONGEST_ROW, kept_count);
    WEFT_ONCE(block) {
        summary->sum = sum;
        summary->least = least;
        summary->greatest = greatest;
        summary->has_any = has_any;
        summary->has_all = has_all;
        summary->top_count = top_count;
        summary->kept_count = kept_count;
    }
}

typedef struct row_copy {
    float numbers[LONGEST_ROW];
    uint32_t keys[LONGEST_ROW];
} row_copy;

/* Replaces the words with their running sums, and fills `order` with what sorts their low bits. */
WEFT_DEFINE_KERNEL_WITH(scan_and_sort_rows, block, arg, 64, row_copy, shared, POINTER(row_summary, summaries),
                        POINTER(int32_t, order), POINTER(uint32_t, words)) {
    const int32_t count = row_length(block);
    WEFT_GLOBAL uint32_t *row = arg.words + weft_block_index(block) * LONGEST_ROW;
    WEFT_GLOBAL int32_t *order = arg.order + weft_block_index(block) * LONGEST_ROW;
    WEFT_LANES(block, i, count) {
        shared->numbers[i] = number_from(row[i]);
        shared->keys[i] = row[i] % 100;
        order[i] = i;
    }
    const float scanned_total = weft_block_inclusive_scan(block, shared->numbers, count);
    const uint32_t scanned_words = weft_block_exclusive_scan(block, row, count);
    weft_block_sort(block, shared->keys, order, count);
    WEFT_ONCE(block) {
        arg.summaries[weft_block_index(block)].scanned_total = scanned_total;
        arg.summaries[weft_block_index(block)].scanned_words = scanned_words;
    }
}
