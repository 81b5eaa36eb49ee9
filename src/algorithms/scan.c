#include "algorithms/job.h"

typedef weft_scan_strips_32_arguments scan_arguments;

static void scan_in_strips(weft_job *job, scan_arguments arguments, size_t word_bytes) {
    const uint64_t strips = weft_job_stealable_strips(job, arguments.count);
    if (strips > 1) {
        arguments.partials = weft_job_allocate(job, strips, word_bytes);
        WEFT_JOB_LAUNCH(job, weft_sum_strips, word_bytes, weft_blocks(strips), &arguments);
    }
    WEFT_JOB_LAUNCH(job, weft_scan_strips, word_bytes, weft_blocks(strips), &arguments);
}

static void scan_in_tiles(weft_job *job, scan_arguments arguments, size_t word_bytes) {
    const uint64_t tiles =
        weft_pieces_in(arguments.count * word_bytes, WEFT_SCAN_TILE_BYTES) + !arguments.count;
    const size_t status_bytes = tiles * sizeof(uint64_t) * (word_bytes / sizeof(uint32_t));
    arguments.partials = weft_job_allocate(job, status_bytes, 1);
    if (tiles > 1)
        weft_job_zero(job, arguments.partials, status_bytes);
    WEFT_JOB_LAUNCH(job, weft_scan_tiles, word_bytes, weft_blocks(tiles), &arguments);
}

/* Scans `count` floats at one level. `scratch` holds the sums of this level's runs, then those of the next.
 */
static void scan_in_runs(weft_job *job, scan_arguments arguments, size_t word_bytes, uint64_t count,
                         char *scratch) {
    const uint64_t runs = weft_pieces_in(count, WEFT_RUN);
    if (runs > 1 && weft_job_is_well(job)) {
        arguments.partials = scratch;
        WEFT_JOB_LAUNCH(job, weft_sum_runs, word_bytes, weft_cover(runs), &arguments);
        const scan_arguments above = {.count = arguments.count,
                                      .live = arguments.live,
                                      .target = scratch,
                                      .source = scratch,
                                      .level = arguments.level + 1};
        scan_in_runs(job, above, word_bytes, runs, scratch + runs * word_bytes);
    }
    WEFT_JOB_LAUNCH(job, weft_scan_runs, word_bytes, weft_cover(runs + !runs), &arguments);
}

static void scan(weft_job *job, weft_span target, weft_span source, void *total, bool is_inclusive) {
    const size_t word_bytes = source.element_bytes;
    target = weft_span_follow(target, source);
    const weft_span output = weft_job_output(job, target);
    const weft_span input =
        weft_job_input(job, source, weft_spans_overlap(output, source) && output.first != source.first);
    const scan_arguments arguments = {.count = source.count,
                                      .live = source.live,
                                      .target = output.first,
                                      .source = input.first,
                                      .total = weft_job_result(job, total, word_bytes, source.live),
                                      .is_inclusive = is_inclusive};
    if (weft_type_is_real(source.type)) {
        char *scratch = weft_job_allocate(job, source.count / (WEFT_RUN / 2), word_bytes);
        scan_in_runs(job, arguments, word_bytes, source.count, scratch);
    } else if (weft_job_has_warps(job)) {
        scan_in_tiles(job, arguments, word_bytes);
    } else {
        scan_in_strips(job, arguments, word_bytes);
    }
    weft_job_deliver(job, target, output);
    weft_job_deliver_result(job, total, arguments.total, word_bytes);
}

static weft_status check_and_scan(weft_queue *queue, weft_span target, weft_span source, void *total,
                                  bool is_inclusive) {
    weft_job job;
    weft_job_begin(&job, queue, is_inclusive ? "weft_inclusive_scan" : "weft_exclusive_scan");
    weft_job_check_numbers(&job, "the source", source, false);
    weft_job_check_like(&job, "the target", target, source, source.count);
    if (weft_job_is_well(&job))
        scan(&job, target, source, total, is_inclusive);
    return weft_job_end(&job);
}

weft_status weft_inclusive_scan(weft_queue *queue, weft_span target, weft_span source, void *total) {
    return check_and_scan(queue, target, source, total, true);
}

weft_status weft_exclusive_scan(weft_queue *queue, weft_span target, weft_span source, void *total) {
    return check_and_scan(queue, target, source, total, false);
}
