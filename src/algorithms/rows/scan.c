/* Scanning each row. A long row takes two passes: sum its tiles, then scan each from the sums before it. */
#include "algorithms/rows/job.h"

static void scan(weft_job *job, weft_jagged_span target, weft_jagged_span source, bool is_inclusive) {
    const size_t word_bytes = source.values.element_bytes;
    if (!weft_jagged_spans_are_one(target, source))
        source = weft_job_jagged_input(job, source, target.values);
    weft_rows_arguments arguments =
        weft_job_share_rows(job, source, weft_job_has_warps(job) ? WEFT_RUN_OF_RUNS : WEFT_SCAN_ROW_TILE,
                            WEFT_SCAN_ROW_TILE_BITS);
    WEFT_SET_JAGGED(arguments, target, target);
    arguments.fold = weft_type_is_real(source.values.type) ? WEFT_FOLD_REAL_SUM : WEFT_FOLD_INTEGER_SUM;
    arguments.is_inclusive = is_inclusive;
    if (arguments.list)
        arguments.partials = weft_job_allocate(job, arguments.tile_capacity, word_bytes);
    weft_job_empty_list(job, &arguments);
    WEFT_JOB_LAUNCH(job, weft_scan_rows, word_bytes, weft_job_row_grid(job, &arguments), &arguments);
    if (!arguments.list)
        return;
    const weft_grid tiles = weft_job_tile_grid(job, &arguments);
    if (source.values.count > WEFT_SCAN_ROW_TILE)
        WEFT_JOB_LAUNCH(job, weft_sum_row_tiles, word_bytes, tiles, &arguments);
    WEFT_JOB_LAUNCH(job, weft_scan_row_tiles, word_bytes, tiles, &arguments);
}

static weft_status check_and_scan(weft_queue *queue, const char *name, weft_jagged_span target,
                                  weft_jagged_span source, bool is_inclusive) {
    weft_job job;
    weft_job_begin(&job, queue, name);
    weft_job_check_numbers(&job, "the source", source.values, false);
    weft_job_check_jagged(&job, "the source", source);
    weft_job_check_jagged_like(&job, "the target", target, source.values, source.rows);
    if (weft_job_is_well(&job))
        scan(&job, target, source, is_inclusive);
    return weft_job_end(&job);
}

weft_status weft_inclusive_scan_each_row(weft_queue *queue, weft_jagged_span target,
                                         weft_jagged_span source) {
    return check_and_scan(queue, __func__, target, source, true);
}

weft_status weft_exclusive_scan_each_row(weft_queue *queue, weft_jagged_span target,
                                         weft_jagged_span source) {
    return check_and_scan(queue, __func__, target, source, false);
}
