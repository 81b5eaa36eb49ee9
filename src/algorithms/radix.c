/* The passes of the radix sort, lowest digit first, to and fro between the target and a spare array. */
#include "algorithms/radix.h"

enum { MOST_STRIPS_UNSUMMED = 64, MOST_LANE_STRIPS = 4096, LEAST_LANE_STRIP = 256 };

typedef struct arrays {
    void *keys;
    uint32_t *values;
} arrays;

typedef struct passes {
    weft_radix_sort sort;
    arrays written[2]; /* by the even passes and by the odd */
    uint32_t count;
} passes;

/* Fills in what WEFT_SORT_PASS declares. */
#define PASS_ARGUMENTS(all, pass)                                                                     \
    .count = (all)->sort.source.count, .live = (all)->sort.source.live,                               \
    .target = (all)->written[(pass) % 2].keys, .target_values = (all)->written[(pass) % 2].values,    \
    .source = (pass) == 0 ? (all)->sort.source.first : (all)->written[1 - (pass) % 2].keys,           \
    .source_values = (pass) == 0 ? (all)->sort.source_values : (all)->written[1 - (pass) % 2].values, \
    .order = weft_order_of((all)->sort.source.type, (all)->sort.is_descending),                       \
    .shift = (pass)*WEFT_DIGIT_BITS, .key_bits = (all)->sort.key_bits

static void sort_in_strips(weft_job *job, const passes *all) {
    const weft_span keys = all->sort.source;
    const uint32_t lanes = weft_job_is_on_cpu(job) ? 1 : WEFT_SORT_STRIP_LANES;
    const uint64_t blocks = lanes == 1
                                ? weft_job_strips(job, keys.count)
                                : weft_detail_smaller(weft_pieces_in(keys.count, lanes * LEAST_LANE_STRIP),
                                                      MOST_LANE_STRIPS / lanes);
    const uint32_t strips = (uint32_t)blocks * lanes;
    uint64_t *counts = weft_job_allocate(job, strips + 1, WEFT_DIGITS * sizeof *counts);
    for (uint32_t pass = 0; pass < all->count; pass++) {
        const weft_scatter_strips_32_arguments arguments = {PASS_ARGUMENTS(all, pass), .counts = counts,
                                                            .strips_in_block = lanes,
                                                            .is_summed = strips > MOST_STRIPS_UNSUMMED};
        WEFT_JOB_LAUNCH(job, weft_count_digits, keys.element_bytes, weft_blocks(blocks), &arguments);
        if (arguments.is_summed)
            weft_job_launch(job, &weft_sum_digits_kernel, weft_blocks(1),
                            &(weft_sum_digits_arguments){.counts = counts, .strips = strips});
        WEFT_JOB_LAUNCH(job, weft_scatter_strips, keys.element_bytes, weft_blocks(blocks), &arguments);
    }
}

/* The census and the first pass's statuses are zeroed together. Each pass zeroes the next one's. */
static void sort_in_tiles(weft_job *job, const passes *all) {
    const weft_span keys = all->sort.source;
    const uint64_t key_bytes = keys.count * keys.element_bytes,
                   tiles = weft_pieces_in(key_bytes, WEFT_SWEEP_TILE_BYTES);
    /* The padding of the last tile is counted too. */
    const bool is_long = (keys.count + WEFT_SWEEP_TILE_BYTES) >> WEFT_SWEEP_COUNT_BITS != 0;
    const size_t census_bytes = (size_t)all->count * WEFT_DIGITS * sizeof(uint64_t),
                 status_bytes = tiles * WEFT_DIGITS * (is_long ? sizeof(uint64_t) : sizeof(uint32_t));
    uint64_t *census = weft_job_allocate(job, census_bytes + 2 * status_bytes, 1);
    if (!weft_job_is_well(job))
        return;
    char *statuses[2] = {(char *)census + census_bytes, (char *)census + census_bytes + status_bytes};
    weft_job_zero(job, census, census_bytes + status_bytes);
    for (uint32_t pass = 0; pass < all->count; pass++) {
        const weft_sweep_pairs_32_arguments arguments = {PASS_ARGUMENTS(all, pass), .census = census,
                                                         .statuses = statuses[pass % 2],
                                                         .next_statuses = statuses[1 - pass % 2]};
        if (pass == 0)
            WEFT_JOB_LAUNCH(job, weft_take_census, keys.element_bytes,
                            weft_blocks(weft_job_strips(job, keys.count)), &arguments);
        if (is_long && all->sort.target_values)
            WEFT_JOB_LAUNCH(job, weft_sweep_many_pairs, keys.element_bytes, weft_blocks(tiles), &arguments);
        else if (is_long)
            WEFT_JOB_LAUNCH(job, weft_sweep_many_keys, keys.element_bytes, weft_blocks(tiles), &arguments);
        else if (all->sort.target_values)
            WEFT_JOB_LAUNCH(job, weft_sweep_pairs, keys.element_bytes, weft_blocks(tiles), &arguments);
        else
            WEFT_JOB_LAUNCH(job, weft_sweep_keys, keys.element_bytes, weft_blocks(tiles), &arguments);
    }
}

void weft_job_radix_sort(weft_job *job, weft_radix_sort sort) {
    if (sort.source.count == 0)
        return;
    passes all = {.sort = sort, .count = (uint32_t)weft_pieces_in(sort.key_bits, WEFT_DIGIT_BITS)};
    arrays spare = {NULL, NULL};
    if (all.count > 1)
        spare.keys = weft_job_allocate(job, sort.source.count, sort.source.element_bytes);
    if (all.count > 1 && sort.target_values)
        spare.values = weft_job_allocate(job, sort.source.count, sizeof(uint32_t));
    all.written[(all.count - 1) % 2] = (arrays){sort.target, sort.target_values};
    all.written[all.count % 2] = spare;
    if (weft_job_has_warps(job))
        sort_in_tiles(job, &all);
    else
        sort_in_strips(job, &all);
}
