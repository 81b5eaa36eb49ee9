#include "algorithms/job.h"

#include <inttypes.h>
#include <string.h>

typedef weft_select_strips_32_arguments select_arguments;

static void launch_selection(weft_job *job, select_arguments arguments, size_t word_bytes) {
    if (weft_job_has_warps(job)) {
        const uint64_t tiles =
            weft_pieces_in(arguments.count * word_bytes, WEFT_SELECT_TILE_BYTES) + !arguments.count;
        arguments.partials = weft_job_allocate(job, tiles, sizeof(uint64_t));
        if (tiles > 1)
            weft_job_zero(job, arguments.partials, tiles * sizeof(uint64_t));
        WEFT_JOB_LAUNCH(job, weft_select_tiles, word_bytes, weft_blocks(tiles), &arguments);
        return;
    }
    const uint64_t strips = weft_job_stealable_strips(job, arguments.count);
    if (strips > 1) {
        arguments.partials = weft_job_allocate(job, strips, sizeof(uint64_t));
        WEFT_JOB_LAUNCH(job, weft_count_strips, word_bytes, weft_blocks(strips), &arguments);
    }
    WEFT_JOB_LAUNCH(job, weft_select_strips, word_bytes, weft_blocks(strips), &arguments);
}

static bool is_array_of(weft_span span, size_t word_bytes) {
    return weft_span_is_array_of_units(span) && span.element_bytes == word_bytes;
}

static void set_condition(select_arguments *arguments, weft_condition condition) {
    const uint32_t type = condition.tested.type;
    uint64_t value = 0;
    if (condition.value)
        memcpy(&value, condition.value, condition.tested.element_bytes);
    arguments->tests_bytes = type == WEFT_TYPE_UINT8;
    arguments->order = weft_order_where(arguments->tests_bytes ? WEFT_TYPE_UINT32 : type,
                                        condition.comparison, value, &arguments->is_inverted);
}

static void set_source(select_arguments *arguments, weft_span target, weft_span source, size_t word_bytes) {
    arguments->source = source.first;
    arguments->target_walk = weft_span_walk(target);
    arguments->source_walk = weft_span_walk(source);
    if (!is_array_of(target, word_bytes) || !is_array_of(source, word_bytes))
        arguments->unit = (uint32_t)weft_detail_smaller(weft_span_unit(target), weft_span_unit(source));
}

/* Selects from `source`, or indices if that is NULL. */
static void select_elements(weft_job *job, weft_span target, const weft_span *source,
                            weft_condition condition, uint64_t *selected) {
    const size_t word_bytes = weft_word_bytes(condition.tested.type);
    target.count = weft_detail_smaller(target.count, condition.tested.count);
    target.live = weft_job_result(job, selected, sizeof *selected, condition.tested.live);
    const weft_span output = source ? target : weft_job_output(job, target);
    const weft_span tested =
        weft_job_input(job, condition.tested, weft_spans_overlap(output, condition.tested));
    select_arguments arguments = {.count = tested.count,
                                  .live = tested.live,
                                  .target = output.first,
                                  .tested = tested.first,
                                  .selected = output.live,
                                  .capacity = output.count,
                                  .index_bytes = output.element_bytes};
    set_condition(&arguments, condition);
    if (source && memcmp(source, &condition.tested, sizeof *source) == 0)
        set_source(&arguments, output, tested, word_bytes);
    else if (source)
        set_source(&arguments, output,
                   weft_spans_overlap(output, *source) ? weft_job_input(job, *source, true) : *source,
                   word_bytes);
    launch_selection(job, arguments, word_bytes);
    weft_job_deliver(job, target, output);
    weft_job_deliver_result(job, selected, target.live, sizeof *selected);
}

static void check_condition(weft_job *job, weft_condition condition) {
    weft_job_check_numbers(job, "the tested span", condition.tested, true);
    weft_job_require(job, condition.comparison >= WEFT_LESS && condition.comparison <= WEFT_GREATER,
                     WEFT_ERROR_ARGUMENT, "%" PRIu32 " is not a weft_comparison", condition.comparison);
}

weft_status weft_select(weft_queue *queue, weft_span target, weft_span source, weft_condition condition,
                        uint64_t *selected) {
    WEFT_REQUIRE(selected);
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    weft_job_check_span(&job, "the source", source);
    weft_job_check_like(&job, "the target", target, source, 0);
    check_condition(&job, condition);
    weft_job_require(&job, condition.tested.count >= source.count, WEFT_ERROR_RANGE,
                     "the tested span has %" PRIu64 " elements, but needs %" PRIu64, condition.tested.count,
                     source.count);
    condition.tested = weft_span_follow(condition.tested, source);
    if (weft_job_is_well(&job))
        select_elements(&job, target, &source, condition, selected);
    return weft_job_end(&job);
}

weft_status weft_select_indices(weft_queue *queue, weft_span indices, weft_condition condition,
                                uint64_t *selected) {
    WEFT_REQUIRE(selected);
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    weft_job_check_indices(&job, "the span of indices", indices);
    check_condition(&job, condition);
    weft_job_require(&job, indices.type == WEFT_TYPE_UINT64 || condition.tested.count <= (uint64_t)1 << 32,
                     WEFT_ERROR_RANGE, "the indices of %" PRIu64 " elements do not fit in uint32_t",
                     condition.tested.count);
    if (weft_job_is_well(&job))
        select_elements(&job, indices, NULL, condition, selected);
    return weft_job_end(&job);
}
