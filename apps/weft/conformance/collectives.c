#include "conformance.h"

#include "collectives.kernel.c"

enum { ROW_COUNT = 64, WORD_COUNT = ROW_COUNT * LONGEST_ROW };

weft_status check_collectives(trial *self) {
    uint32_t *words = NULL;
    int32_t *kept = NULL, *order = NULL;
    row_summary *summaries = NULL;
    WEFT_TRY(TRIAL_RANDOM(self, &words, WORD_COUNT, 4));
    WEFT_TRY(TRIAL_ZEROS(self, &kept, WORD_COUNT));
    WEFT_TRY(TRIAL_ZEROS(self, &order, WORD_COUNT));
    WEFT_TRY(TRIAL_ZEROS(self, &summaries, ROW_COUNT));
    WEFT_TRY(WEFT_LAUNCH(self->queue, summarise_rows, weft_blocks(ROW_COUNT), .summaries = summaries,
                         .kept = kept, .words = words));
    WEFT_TRY(WEFT_LAUNCH(self->queue, scan_and_sort_rows, weft_blocks(ROW_COUNT), .summaries = summaries,
                         .order = order, .words = words));
    WEFT_TRY(trial_keep(self, "reductions", summaries, ROW_COUNT * sizeof *summaries / sizeof(uint32_t),
                        sizeof(uint32_t)));
    WEFT_TRY(TRIAL_KEEP(self, "compaction", kept, WORD_COUNT));
    WEFT_TRY(TRIAL_KEEP(self, "scan", words, WORD_COUNT));
    return TRIAL_KEEP(self, "sort", order, WORD_COUNT);
}
