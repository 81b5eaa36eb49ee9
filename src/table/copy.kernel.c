/* Copies a table whose size is read when the copy runs. */
#include "copy_steps.h"

#include <weft/kernel.h>

WEFT_KERNEL_WITH(weft_copy_table, block, arg, WEFT_COPY_LANES, copy_briefing, briefing) {
    uint32_t header_bytes =
        sizeof(weft_table_header) + arg.plan.outline.jagged_count * sizeof(weft_jagged_header);
    WEFT_LANES(block, word, header_bytes / (uint32_t)sizeof(uint64_t))
        briefing->header_words[word] = ((const WEFT_GLOBAL uint64_t *)arg.source)[word];
    WEFT_LANES(block, word, arg.plan.outline.column_count + 3 * arg.plan.outline.jagged_count)
        briefing->plan.words[word] = arg.plan.words[word];
    WEFT_ONCE(block)
        briefing->plan.outline = arg.plan.outline;
    weft_barrier(block);
    WEFT_LANES(block, lane, (uint32_t)COPY_LANES) {
        copy_worker worker = {arg.target,
                              arg.source,
                              briefing,
                              lane,
                              (uint32_t)weft_block_count(block),
                              weft_block_index(block)};
        copy_share(worker);
    }
}
