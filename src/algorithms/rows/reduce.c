/* Reducing each row. A long row's tiles are its chunks, and whoever finishes the last one folds them all. */
#include "algorithms/rows/job.h"

static void reduce(weft_job *job, weft_fold_plan plan, weft_span target, weft_jagged_span source) {
    const size_t word_bytes = source.values.element_bytes;
    target.count = source.rows;
    target.live = source.live;
    const weft_span output = weft_job_output(job, target);
    weft_rows_arguments arguments =
        weft_job_share_rows(job, weft_job_jagged_input(job, source, output),
                            weft_job_has_warps(job) ? WEFT_WARP_REDUCE_ROW : WEFT_CHUNK, WEFT_CHUNK_BITS);
    arguments.target = output.first;
    arguments.order = plan.order;
    arguments.fold = plan.fold;
    arguments.index_bytes = plan.wants_index ? target.element_bytes : 0;
    if (arguments.list) {
        arguments.partials = weft_job_allocate(job, arguments.tile_capacity, word_bytes);
        arguments.partial_indices = weft_job_allocate(job, arguments.tile_capacity, sizeof(uint32_t));
    }
    /* If most rows are long, they go first, so that the device is busy while the other kernels are queued. */
    if (weft_job_has_warps(job) && source.rows > 0 &&
        source.values.count / source.rows > WEFT_WARP_REDUCE_ROW) {
        arguments.block_row = WEFT_CHUNK;
        WEFT_JOB_LAUNCH(job, weft_reduce_rows_in_blocks, word_bytes, weft_blocks(source.rows), &arguments);
    } else {
        weft_job_empty_list(job, &arguments);
    }
    WEFT_JOB_LAUNCH(job, weft_reduce_rows, word_bytes, weft_job_row_grid(job, &arguments), &arguments);
    if (arguments.list)
        WEFT_JOB_LAUNCH(job, weft_reduce_row_tiles, word_bytes, weft_job_tile_grid(job, &arguments),
                        &arguments);
    weft_job_deliver(job, target, output);
}

weft_status weft_reduce_each_row(weft_queue *queue, weft_reduction reduction, weft_span target,
                                 weft_jagged_span source) {
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    const weft_fold_plan plan = weft_job_plan_fold(&job, reduction, source.values);
    weft_job_check_jagged(&job, "the source", source);
    if (plan.wants_index)
        weft_job_check_indices(&job, "the target", target);
    weft_job_check_like(&job, "the target", target, plan.wants_index ? target : source.values, source.rows);
    if (weft_job_is_well(&job))
        reduce(&job, plan, target, source);
    return weft_job_end(&job);
}
