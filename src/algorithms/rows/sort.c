/*
 * Sorting each row. A long row's tiles are sorted one by one, and then merged in pairs, in pairs of pairs,
 * and so on. The host queues as many merges as the longest possible row would need; a row that is done sits
 * them out.
 */
#include "algorithms/radix.h"
#include "algorithms/rows/job.h"

#include "core/backend.h"

typedef struct jagged_pairs {
    weft_jagged_span keys, values; /* the values are all zero if there are none */
} jagged_pairs;

static weft_rows_arguments share_keys(weft_job *job, weft_jagged_span keys) {
    if (weft_job_has_warps(job)) {
        const uint32_t in_warp = WEFT_WARP_LANES * WEFT_SORT_ROW_LANE_BYTES / keys.values.element_bytes,
                       in_block = in_warp * (WEFT_ROW_LANES / WEFT_WARP_LANES);
        return weft_job_share_rows(job, keys, in_warp, (uint32_t)__builtin_ctz(in_block));
    }
    /* Merging is slower than a radix sort, so a lone core cuts no row. */
    const uint32_t tile_bits = !weft_job_is_on_cpu(job)                      ? WEFT_LANE_SORT_TILE_BITS
                               : job->queue->device->info.compute_units == 1 ? 31
                                                                             : WEFT_CORE_SORT_TILE_BITS;
    return weft_job_share_rows(job, keys, 1U << tile_bits, tile_bits);
}

/* Keys may be sorted where they are. Values are fetched by index at the end, and must last until then. */
static jagged_pairs safe_input(weft_job *job, jagged_pairs target, jagged_pairs source) {
    if (!weft_jagged_spans_are_one(target.keys, source.keys))
        source.keys = weft_job_jagged_input(job, source.keys, target.keys.values);
    source.keys = weft_job_jagged_input(job, source.keys, target.values.values);
    source.values = weft_job_jagged_input(job, source.values, target.keys.values);
    source.values = weft_job_jagged_input(job, source.values, target.values.values);
    return source;
}

static void launch_sort(weft_job *job, weft_rows_arguments arguments, size_t word_bytes, bool has_indices) {
#define LAUNCH(name, grid)                                                     \
    (has_indices && weft_job_has_warps(job)                                    \
         ? WEFT_JOB_LAUNCH(job, name##_of_pairs, word_bytes, grid, &arguments) \
         : WEFT_JOB_LAUNCH(job, name, word_bytes, grid, &arguments))
    weft_job_empty_list(job, &arguments);
    LAUNCH(weft_sort_rows, weft_job_row_grid(job, &arguments));
    if (!arguments.list)
        return;
    const weft_grid tiles = weft_job_tile_grid(job, &arguments);
    LAUNCH(weft_sort_row_tiles, tiles);
    uint32_t merges = 0;
    while ((uint64_t)1 << (arguments.tile_bits + merges) < arguments.source_capacity)
        merges++;
    const uint32_t launches = weft_job_has_warps(job) ? merges > 0 : merges; /* one of CUDA's does them all */
    for (; arguments.merge < launches; arguments.merge++)
        LAUNCH(weft_merge_row_tiles, tiles);
#undef LAUNCH
}

static void sort(weft_job *job, weft_radix_sort plan, jagged_pairs target, jagged_pairs source) {
    source = safe_input(job, target, source);
    const weft_span keys = source.keys.values, values = source.values.values;
    weft_rows_arguments arguments = share_keys(job, source.keys);
    WEFT_SET_JAGGED(arguments, target, target.keys);
    WEFT_SET_JAGGED(arguments, source_values, source.values);
    WEFT_SET_JAGGED(arguments, target_values, target.values);
    arguments.order = weft_order_of(keys.type, plan.is_descending);
    arguments.key_bits = plan.key_bits;
    arguments.value_bytes = values.element_bytes;
    arguments.value_unit =
        (uint32_t)weft_detail_smaller(weft_span_unit(values), weft_span_unit(target.values.values));

    /* Equal keys can be told apart if they have values, or bits that the sort does not look at. */
    const bool has_indices = values.element_bytes > 0 || plan.key_bits < 8 * keys.element_bytes;
    if (arguments.list || !weft_job_has_warps(job)) {
        arguments.spare = weft_job_allocate(job, keys.count, keys.element_bytes);
        if (has_indices) {
            arguments.indices = weft_job_allocate(job, keys.count, sizeof(uint32_t));
            arguments.spare_indices = weft_job_allocate(job, keys.count, sizeof(uint32_t));
        }
    }
    launch_sort(job, arguments, keys.element_bytes, has_indices);
}

weft_status weft_sort_each_row(weft_queue *queue, weft_jagged_span target, weft_jagged_span source,
                               const weft_sort_options *options) {
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    const weft_radix_sort plan = weft_job_plan_sort(&job, "the source", source.values, options);
    weft_job_check_jagged(&job, "the source", source);
    weft_job_check_jagged_like(&job, "the target", target, source.values, source.rows);
    if (weft_job_is_well(&job))
        sort(&job, plan, (jagged_pairs){.keys = target}, (jagged_pairs){.keys = source});
    return weft_job_end(&job);
}

weft_status weft_sort_pairs_each_row(weft_queue *queue, weft_jagged_span target_keys,
                                     weft_jagged_span target_values, weft_jagged_span source_keys,
                                     weft_jagged_span source_values, const weft_sort_options *options) {
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    const uint64_t rows = source_keys.rows;
    const weft_radix_sort plan = weft_job_plan_sort(&job, "source_keys", source_keys.values, options);
    weft_job_check_jagged(&job, "source_keys", source_keys);
    weft_job_check_jagged_like(&job, "target_keys", target_keys, source_keys.values, rows);
    weft_job_check_jagged_like(&job, "source_values", source_values, source_values.values, rows);
    weft_job_check_jagged_like(&job, "target_values", target_values, source_values.values, rows);
    weft_job_require(&job, !weft_spans_overlap(target_keys.values, target_values.values), WEFT_ERROR_ARGUMENT,
                     "target_keys and target_values overlap");
    if (weft_job_is_well(&job))
        sort(&job, plan, (jagged_pairs){target_keys, target_values},
             (jagged_pairs){source_keys, source_values});
    return weft_job_end(&job);
}
