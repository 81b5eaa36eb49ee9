#include "conformance.h"

#include "atomics.kernel.c"
#include "system_scope.kernel.c"
#include "wide_atomics.kernel.c"

enum { WORD_COUNT = 20000, BLOCK_COUNT = 500 };

weft_status check_atomics(trial *self) {
    uint32_t *words = NULL;
    word_totals *totals = NULL, found = {.all_bits = UINT32_MAX};
    WEFT_TRY(TRIAL_RANDOM(self, &words, WORD_COUNT, 1));
    WEFT_TRY(TRIAL_ZEROS(self, &totals, 1));
    WEFT_TRY(weft_copy(self->queue, totals, &found, sizeof found));
    WEFT_TRY(weft_queue_wait(self->queue));
    WEFT_TRY(WEFT_LAUNCH(self->queue, fold_words, weft_cover(WORD_COUNT), .totals = totals, .words = words,
                         .count = WORD_COUNT));
    WEFT_TRY(WEFT_DOWNLOAD(self->queue, &found, totals, 1));
    found.exchanged_sum += found.last_exchanged;
    found.last_exchanged = 0;
    return trial_keep(self, "totals", &found, sizeof found / sizeof(uint32_t), sizeof(uint32_t));
}

static weft_status try_handover(trial *self, const char *name, const uint32_t *words, bool uses_fences) {
    uint32_t *parts = NULL, *state = NULL;
    WEFT_TRY(TRIAL_ZEROS(self, &parts, BLOCK_COUNT));
    WEFT_TRY(TRIAL_ZEROS(self, &state, 2));
    WEFT_TRY(WEFT_LAUNCH(self->queue, hand_over, weft_blocks(BLOCK_COUNT), .parts = parts, .state = state,
                         .words = words, .uses_fences = uses_fences));
    return TRIAL_KEEP(self, name, state, 2);
}

weft_status check_scopes(trial *self) {
    uint32_t *words = NULL, *counts = NULL;
    WEFT_TRY(TRIAL_RANDOM(self, &words, WORD_COUNT, 2));
    WEFT_TRY(TRIAL_ZEROS(self, &counts, BIN_COUNT));
    for (int turn = 0; turn < 8; turn++)
        WEFT_TRY(WEFT_LAUNCH(turn % 2 ? self->second_queue : self->queue, count_bins, weft_blocks(16),
                             .counts = counts, .words = words, .count = WORD_COUNT));
    WEFT_TRY(weft_queue_follow(self->queue, self->second_queue));
    WEFT_TRY(TRIAL_KEEP(self, "counts from two queues", counts, BIN_COUNT));
    WEFT_TRY(try_handover(self, "a handover by release and acquire", words, false));
    return try_handover(self, "a handover by fences", words, true);
}

weft_status check_system_scope(trial *self) {
    uint32_t *counter = NULL;
    WEFT_TRY(trial_allocate(self, WEFT_MEMORY_PINNED, sizeof *counter, 0, (void **)&counter));
    WEFT_TRY(WEFT_LAUNCH(self->queue, count_with_host, weft_cover(1000), .counter = counter, .count = 1000));
    WEFT_TRY(weft_queue_wait(self->queue));
    const uint32_t seen_by_host = *counter;
    return TRIAL_KEEP(self, "a counter in pinned memory", &seen_by_host, 1);
}

weft_status check_wide_atomics(trial *self) {
    uint64_t *words = NULL, *totals = NULL;
    WEFT_TRY(TRIAL_RANDOM(self, &words, WORD_COUNT, 3));
    WEFT_TRY(TRIAL_ZEROS(self, &totals, WIDE_TOTAL_COUNT));
    WEFT_TRY(WEFT_LAUNCH(self->queue, fold_wide_words, weft_cover(WORD_COUNT), .totals = totals,
                         .words = words, .count = WORD_COUNT));
    return TRIAL_KEEP(self, "totals", totals, WIDE_TOTAL_COUNT);
}
