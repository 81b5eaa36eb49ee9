#include "algorithms/job.h"

weft_fold_plan weft_job_plan_fold(weft_job *job, weft_reduction reduction, weft_span source) {
    weft_job_require(job, reduction >= WEFT_REDUCE_SUM && reduction <= WEFT_REDUCE_ARG_MAX,
                     WEFT_ERROR_ARGUMENT, "%d is not a weft_reduction", (int)reduction);
    weft_job_check_numbers(job, "the source", source, false);
    if (!weft_job_is_well(job))
        return (weft_fold_plan){0};
    const uint32_t sum = weft_type_is_real(source.type) ? WEFT_FOLD_REAL_SUM : WEFT_FOLD_INTEGER_SUM;
    return (weft_fold_plan){
        .order = weft_order_of(source.type, reduction == WEFT_REDUCE_MAX || reduction == WEFT_REDUCE_ARG_MAX),
        .fold = reduction == WEFT_REDUCE_SUM ? sum : WEFT_FOLD_LEAST,
        .wants_index = reduction == WEFT_REDUCE_ARG_MIN || reduction == WEFT_REDUCE_ARG_MAX,
    };
}

static void reduce(weft_job *job, weft_fold_plan plan, weft_span source, void *result) {
    const size_t word_bytes = source.element_bytes,
                 result_bytes = plan.wants_index ? sizeof(uint64_t) : word_bytes;
    const uint64_t chunks = weft_pieces_in(source.count, WEFT_CHUNK);
    weft_reduce_chunks_32_arguments arguments = {
        .count = source.count,
        .live = source.live,
        .order = plan.order,
        .fold = plan.fold,
        .wants_index = plan.wants_index,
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
    const weft_fold_plan plan = weft_job_plan_fold(&job, reduction, source);
    if (weft_job_is_well(&job))
        reduce(&job, plan, source, result);
    return weft_job_end(&job);
}
