#include "conformance.h"

/* Long enough for each algorithm to take several blocks, and no multiple of any tile. */
enum { WORD_COUNT = 40009 };

/* Rounding shows whether a sum of floats kept its order. */
static weft_status try_floats(trial *self) {
    static float on_host[WORD_COUNT];
    for (uint32_t i = 0; i < WORD_COUNT; i++)
        on_host[i] = (float)(int32_t)(i * 2654435761U) * 1e-6F;
    float *numbers = NULL, *sums = NULL, sum = 0;
    uint64_t place = 0;
    WEFT_TRY(TRIAL_ZEROS(self, &numbers, WORD_COUNT));
    WEFT_TRY(TRIAL_ZEROS(self, &sums, WORD_COUNT));
    WEFT_TRY(weft_copy(self->queue, numbers, on_host, sizeof on_host));
    const weft_span source = weft_array(numbers, WEFT_TYPE_FLOAT, WORD_COUNT);
    WEFT_TRY(weft_reduce(self->queue, WEFT_REDUCE_SUM, source, &sum));
    WEFT_TRY(TRIAL_KEEP(self, "weft_reduce, a sum of floats", &sum, 1));
    WEFT_TRY(weft_reduce(self->queue, WEFT_REDUCE_ARG_MIN, source, &place));
    WEFT_TRY(TRIAL_KEEP(self, "weft_reduce, the least's index", &place, 1));
    WEFT_TRY(weft_inclusive_scan(self->queue, weft_array(sums, WEFT_TYPE_FLOAT, WORD_COUNT), source, NULL));
    return TRIAL_KEEP(self, "weft_inclusive_scan of floats", sums, WORD_COUNT);
}

weft_status check_algorithms(trial *self) {
    uint32_t *words = NULL, *results = NULL, *values = NULL;
    WEFT_TRY(TRIAL_RANDOM(self, &words, WORD_COUNT, 10));
    WEFT_TRY(TRIAL_RANDOM(self, &values, WORD_COUNT, 11));
    WEFT_TRY(TRIAL_ZEROS(self, &results, WORD_COUNT));
    const weft_span source = weft_array(words, WEFT_TYPE_UINT32, WORD_COUNT);
    const weft_span target = weft_array(results, WEFT_TYPE_UINT32, WORD_COUNT);
    const weft_span moved = weft_array(values, WEFT_TYPE_UINT32, WORD_COUNT);

    WEFT_TRY(weft_exclusive_scan(self->queue, target, source, NULL));
    WEFT_TRY(TRIAL_KEEP(self, "weft_exclusive_scan", results, WORD_COUNT));

    const uint32_t half = UINT32_MAX / 2;
    uint64_t selected = 0;
    WEFT_TRY(weft_select(self->queue, target, source, (weft_condition){source, WEFT_LESS, &half}, &selected));
    WEFT_TRY(weft_queue_wait(self->queue));
    WEFT_TRY(TRIAL_KEEP(self, "weft_select", results, selected < WORD_COUNT ? selected : WORD_COUNT));

    /* Few key bits make many equal keys, whose values show whether the sort is stable. */
    const weft_sort_options low_bits = {.size = sizeof low_bits, .key_bits = 12};
    WEFT_TRY(weft_sort_pairs(self->queue, target, moved, source, moved, &low_bits));
    WEFT_TRY(TRIAL_KEEP(self, "weft_sort_pairs, keys", results, WORD_COUNT));
    WEFT_TRY(TRIAL_KEEP(self, "weft_sort_pairs, values", values, WORD_COUNT));
    return try_floats(self);
}
