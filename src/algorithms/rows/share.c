/*
 * Sharing rows and tiles out among blocks. The host knows only the capacities, so it takes the mean length of
 * a row from those. A poor guess costs time, and changes no result.
 */
#include "algorithms/rows/job.h"

#include "core/backend.h"

static uint64_t clamp(uint64_t value, uint64_t least, uint64_t most) {
    return value < least ? least : weft_detail_smaller(value, most);
}

static uint32_t rows_in_group(const weft_job *job, weft_jagged_span source) {
    const uint64_t mean = weft_pieces_in(source.values.count + 1, source.rows + !source.rows);
    if (weft_job_has_warps(job))
        return (uint32_t)clamp(WEFT_WARP_GROUP_ELEMENTS / mean, 1, WEFT_WARP_LANES);
    if (weft_job_is_on_cpu(job))
        return (uint32_t)clamp(WEFT_LEAST_STRIP / mean, 1, WEFT_ROW_LANES);
    return WEFT_ROW_LANES;
}

weft_rows_arguments weft_job_share_rows(weft_job *job, weft_jagged_span source, uint32_t long_row,
                                        uint32_t tile_bits) {
    const uint64_t values = source.values.count;
    weft_rows_arguments arguments = {
        .count = source.rows,
        .live = source.live,
        .source = source.values.first,
        .source_starts = source.starts,
        .source_counts = source.counts,
        .source_capacity = (uint32_t)values,
        .rows_in_group = rows_in_group(job, source),
        .long_row = long_row,
        .tile_bits = tile_bits,
        .tiles_in_block = weft_job_is_on_cpu(job) || weft_job_has_warps(job) ? 1 : WEFT_SORT_STRIP_LANES,
    };
    if (values <= long_row)
        return arguments;
    /* Each long row has at most one tile that is not full. */
    arguments.tile_capacity =
        (uint32_t)((values >> tile_bits) + weft_detail_smaller(values / long_row, source.rows));
    arguments.tiles = weft_job_allocate(job, arguments.tile_capacity, sizeof *arguments.tiles);
    arguments.list = weft_job_allocate(job, 1, sizeof *arguments.list);
    return arguments;
}

void weft_job_empty_list(weft_job *job, const weft_rows_arguments *arguments) {
    if (arguments->list)
        weft_job_zero(job, arguments->list, sizeof *arguments->list);
}

/* Several blocks for each unit, so that one with long rows does not hold up the rest. */
static uint64_t most_blocks(const weft_job *job) {
    return (uint64_t)job->queue->device->info.compute_units * WEFT_ROW_BLOCKS_FOR_EACH_UNIT;
}

weft_grid weft_job_row_grid(const weft_job *job, const weft_rows_arguments *arguments) {
    const uint64_t groups = weft_pieces_in(arguments->count, arguments->rows_in_group);
    if (weft_job_has_warps(job))
        return weft_blocks(clamp(weft_pieces_in(groups, WEFT_ROW_LANES / WEFT_WARP_LANES), 1, INT32_MAX));
    if (!weft_job_is_on_cpu(job))
        return weft_blocks(clamp(groups, 1, most_blocks(job)));
    const uint64_t worthwhile = (arguments->count + arguments->source_capacity) / WEFT_LEAST_STRIP;
    return weft_blocks(clamp(weft_detail_smaller(groups, worthwhile), 1, most_blocks(job)));
}

weft_grid weft_job_tile_grid(const weft_job *job, const weft_rows_arguments *arguments) {
    return weft_blocks(
        clamp(weft_pieces_in(arguments->tile_capacity, arguments->tiles_in_block), 1, most_blocks(job)));
}
