/* Moving elements: fill, gather, and the way of columns into and out of arrays. */
#include "algorithms/job.h"

#include <inttypes.h>
#include <string.h>

weft_walk weft_span_walk(weft_span span) {
    if (span.tile_rows == 0)
        return (weft_walk){span.element_bytes, 0, span.element_bytes};
    return (weft_walk){span.tile_stride, (uint32_t)__builtin_ctzll(span.tile_rows), span.element_bytes};
}

uint32_t weft_span_unit(weft_span span) {
    const uint64_t bits = (uintptr_t)span.first | span.tile_stride | span.element_bytes;
    return bits % sizeof(uint64_t) == 0   ? sizeof(uint64_t)
           : bits % sizeof(uint32_t) == 0 ? sizeof(uint32_t)
                                          : 1;
}

bool weft_span_is_array_of_units(weft_span span) {
    return span.tile_stride == span.tile_rows * span.element_bytes &&
           weft_span_unit(span) == span.element_bytes;
}

weft_span weft_job_array_like(weft_job *job, weft_span model) {
    model.first = weft_job_allocate(job, model.count, model.element_bytes);
    model.tile_rows = model.tile_stride = 0;
    return model;
}

void weft_job_move(weft_job *job, weft_span target, weft_span source, const weft_span *indices) {
    const weft_span *leader = indices ? indices : &source;
    const weft_move_elements_arguments arguments = {
        .count = leader->count,
        .live = leader->live,
        .target = target.first,
        .source = source.first,
        .indices = indices ? indices->first : NULL,
        .source_count = source.count,
        .source_live = source.live,
        .target_walk = weft_span_walk(target),
        .source_walk = weft_span_walk(source),
        .index_bytes = leader->element_bytes,
        .unit = (uint32_t)weft_detail_smaller(weft_span_unit(target), weft_span_unit(source)),
    };
    weft_job_launch(job, &weft_move_elements_kernel, weft_cover(leader->count), &arguments);
}

weft_span weft_job_input(weft_job *job, weft_span source, bool must_copy) {
    if (weft_span_is_array_of_units(source) && !must_copy)
        return source;
    const weft_span array = weft_job_array_like(job, source);
    weft_job_move(job, array, source, NULL);
    return array;
}

weft_span weft_job_output(weft_job *job, weft_span target) {
    return weft_span_is_array_of_units(target) ? target : weft_job_array_like(job, target);
}

void weft_job_deliver(weft_job *job, weft_span target, weft_span written) {
    if (written.first != target.first)
        weft_job_move(job, target, written, NULL);
}

static void fill_units(weft_job *job, weft_span target, const void *value, size_t value_bytes) {
    weft_fill_units_arguments arguments = {
        .count = target.count, .live = target.live, .target = target.first, .unit = target.element_bytes};
    memcpy(&arguments.value, value, value_bytes);
    weft_job_launch(job, &weft_fill_units_kernel, weft_cover(target.count), &arguments);
}

/* The value reaches the device in kernels' arguments, as the caller's copy may be gone when the work runs. */
static void fill_from_scratch(weft_job *job, weft_span target, const char *value) {
    const size_t words = weft_pieces_in(target.element_bytes, sizeof(uint64_t));
    uint64_t *element = weft_job_allocate(job, words, sizeof(uint64_t));
    for (size_t i = 0; i < words && weft_job_is_well(job); i++) {
        const size_t done = i * sizeof(uint64_t);
        fill_units(job, weft_array(element + i, WEFT_TYPE_UINT64, 1), value + done,
                   weft_detail_smaller(target.element_bytes - done, sizeof(uint64_t)));
    }
    weft_span repeated = target;
    repeated.first = element;
    repeated.tile_rows = 1;
    repeated.tile_stride = 0;
    weft_job_move(job, target, repeated, NULL);
}

weft_status weft_fill_span(weft_queue *queue, weft_span target, const void *value, size_t value_bytes) {
    WEFT_REQUIRE(value);
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    weft_job_check_span(&job, "the target", target);
    weft_job_require(&job, value_bytes == target.element_bytes, WEFT_ERROR_ARGUMENT,
                     "the value has %zu bytes, but an element %" PRIu32, value_bytes, target.element_bytes);
    if (weft_job_is_well(&job) && weft_span_is_array_of_units(target))
        fill_units(&job, target, value, value_bytes);
    else if (weft_job_is_well(&job))
        fill_from_scratch(&job, target, value);
    return weft_job_end(&job);
}

weft_status weft_gather(weft_queue *queue, weft_span target, weft_span source, weft_span indices) {
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    weft_job_check_span(&job, "the source", source);
    weft_job_check_indices(&job, "the span of indices", indices);
    weft_job_check_like(&job, "the target", target, source, indices.count);
    if (weft_job_is_well(&job)) {
        if (weft_spans_overlap(target, source))
            source = weft_job_input(&job, source, true);
        indices = weft_job_input(&job, indices, weft_spans_overlap(target, indices));
        weft_job_move(&job, target, source, &indices);
    }
    return weft_job_end(&job);
}
