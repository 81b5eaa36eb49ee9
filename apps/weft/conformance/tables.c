/* A table overflows, grows, is sorted, and comes back to the host in another layout. */
#include "conformance.h"

#include "tables.kernel.c"

enum { WORD_COUNT = 6000 };

typedef struct picking {
    uint32_t *words;
    weft_table *on_device, *on_host;
} picking;

static weft_status launch_picking(weft_queue *queue, void *context) {
    const picking *job = context;
    return WEFT_LAUNCH(queue, pick_words, weft_cover(WORD_COUNT), .picked = picked_view_of(job->on_device),
                       .words = job->words, .count = WORD_COUNT);
}

/* Where a jagged row's values lie depends on the order of the lanes, so only the values are kept. */
static weft_status keep_rows(trial *self, picked_on_host_view rows) {
    uint32_t origins[WORD_COUNT] = {0}, digits[WORD_COUNT] = {0};
    float weights[WORD_COUNT] = {0};
    const size_t count = weft_rows(rows) < WORD_COUNT ? weft_rows(rows) : WORD_COUNT;
    for (size_t row = 0; row < count; row++) {
        origins[row] = weft_at(rows, origin, row);
        weights[row] = weft_at(rows, weight, row);
        for (weft_index k = 0; k < weft_count(rows, digits, row); k++)
            digits[row] = digits[row] * 31 + weft_value(rows, digits, row, k);
    }
    WEFT_TRY(TRIAL_KEEP(self, "the sorted column", origins, count));
    WEFT_TRY(TRIAL_KEEP(self, "a column that moved with it", weights, count));
    return TRIAL_KEEP(self, "the jagged column", digits, count);
}

static weft_status pick_and_fetch(trial *self, picking *job) {
    const weft_table_options too_small = {.size = sizeof too_small, .capacity = 100, .value_capacity = 100};
    const weft_table_options pinned = {.size = sizeof pinned, .memory = WEFT_MEMORY_PINNED};
    WEFT_TRY(TRIAL_RANDOM(self, &job->words, WORD_COUNT, 7));
    WEFT_TRY(weft_table_create(self->queue, &picked_schema, &too_small, &job->on_device));
    WEFT_TRY(weft_table_create(self->queue, &picked_on_host_schema, &pinned, &job->on_host));
    WEFT_TRY(weft_table_run_until_fits(self->queue, &job->on_device, 1, launch_picking, job));
    WEFT_TRY(weft_table_sort(self->queue, job->on_device, "origin", NULL));
    for (bool grew = true; grew;) {
        WEFT_TRY(weft_table_copy(self->queue, job->on_host, job->on_device));
        WEFT_TRY(weft_table_grow_to_demand(self->queue, job->on_host, &grew));
    }
    return keep_rows(self, picked_on_host_view_of(job->on_host));
}

weft_status check_tables(trial *self) {
    picking job = {0};
    const weft_status status = pick_and_fetch(self, &job);
    weft_table_destroy(self->queue, job.on_device);
    weft_table_destroy(self->queue, job.on_host);
    return status;
}
