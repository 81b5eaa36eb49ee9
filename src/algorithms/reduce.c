#include "algorithms/job.h"

static uint32_t fold_for(weft_reduction reduction, uint32_t type) {
    if (reduction != WEFT_REDUCE_SUM)
        return WEFT_FOLD_LEAST;
    return weft_type_is_real(type) ? WEFT_FOLD_REAL_SUM : WEFT_FOLD_INTEGER_SUM;
}

static void reduce(weft_job *job, weft_reduction reduction, weft_span source, void *result) {
    const bool wants_index = reduction == WEFT_REDUCE_ARG_MIN || reduction == WEFT_REDUCE_ARG_MAX;
    const size_t word_bytes = source.element_bytes,
                 result_bytes = wants_index ? sizeof(uint64_t) : word_bytes;
    const uint64_t chunks = weft_pieces_in(source.count, WEFT_CHUNK);
    weft_reduce_chunks_32_arguments arguments = {
        .count = source.count,
        .live = source.live,
        .order = weft_order_of(source.type, reduction == WEFT_REDUCE_MAX || reduction == WEFT_REDUCE_ARG_MAX),
        .fold = fold_for(reduction, source.type),
        .wants_index = wants_index,
    };
    arguments.source = weft_job_input(job, source, false).first;
    arguments.result = weft_job_result(job, result, result_bytes, NULL);
    if (chunks > 1) {
        arguments.partials = weft_job_allocate(job, chunks, word_bytes);
        WEFT_JOB_LAUNCH(job, weft_reduce_chunks, word_bytes,
                        weft_job_has_warps(job) ? weft_blocks(chunks) : weft_cover_blocks(chunks),
                        &arguments);
    }
    WEFT_JOB_LAUNCH(job, weft_reduce_finish, word_bytes, weft_blocks(1), &arguments);
    weft_job_deliver_result(job, result, arguments.result, result_bytes);
}

weft_status weft_reduce(weft_queue *queue, weft_reduction reduction, weft_span source, void *result) {
    WEFT_REQUIRE(result);
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    weft_job_require(&job, reduction >= WEFT_REDUCE_SUM && reduction <= WEFT_REDUCE_ARG_MAX,
                     WEFT_ERROR_ARGUMENT, "%d is not a weft_reduction", (int)reduction);
    weft_job_check_numbers(&job, "the source", source, false);
    if (weft_job_is_well(&job))
        reduce(&job, reduction, source, result);
    return weft_job_end(&job);
}
