#include "algorithms/job.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_BINS = 1 << 30,
    OWN_COUNTS_PART = 16, /* the cores' own counts take at most this part of the source's size */
};

/* A division keeps whole numbers at a bin's edge in that bin. Where a product is exact too, it is faster. */
static void choose_scale(weft_count_bins_32_arguments *arguments) {
    const double range = arguments->high - arguments->low, scale = arguments->bins / range;
    int exponent;
    const bool is_exact = frexp(scale, &exponent) == 0.5 && scale * range == arguments->bins;
    const double against_overflow = range > 0x1p900 ? 0x1p-64 : 1;
    arguments->factor = is_exact ? scale : arguments->bins * against_overflow;
    arguments->divisor = is_exact ? 1 : range * against_overflow;
}

static void count_bins(weft_job *job, weft_span counts, weft_span source, double low, double high) {
    const weft_span numbers = weft_job_input(job, source, false);
    weft_count_bins_32_arguments arguments = {
        .count = source.count,
        .live = source.live,
        .source = numbers.first,
        .low = low,
        .high = high,
        .bins = (int32_t)counts.count,
        .reads_bytes = numbers.type == WEFT_TYPE_UINT8,
        .is_signed = !weft_type_is_unsigned(numbers.type),
        .is_real = weft_type_is_real(numbers.type),
    };
    choose_scale(&arguments);
    arguments.counts = weft_job_allocate(job, counts.count, sizeof(uint64_t));
    /* Cores that add to the same counts spend their time passing cache lines to and fro. */
    const uint64_t strips = weft_job_strips(job, source.count), own_counts = strips * (counts.count + 1);
    if (weft_job_is_on_cpu(job) && strips > 1 && counts.count > WEFT_SHARED_BINS &&
        own_counts * sizeof(uint32_t) <= source.count * source.element_bytes / OWN_COUNTS_PART)
        arguments.own_counts = weft_job_allocate(job, own_counts, sizeof(uint32_t));
    weft_job_zero(job, arguments.counts, counts.count * sizeof(uint64_t));
    WEFT_JOB_LAUNCH(job, weft_count_bins, weft_word_bytes(numbers.type), weft_blocks(strips), &arguments);

    weft_span low_bytes = weft_array(arguments.counts, counts.type, counts.count);
    low_bytes.tile_rows = 1;
    low_bytes.tile_stride = sizeof(uint64_t);
    weft_job_move(job, counts, low_bytes, NULL);
}

weft_status weft_histogram(weft_queue *queue, weft_span counts, weft_span source, double low, double high) {
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    weft_job_check_indices(&job, "the span of counts", counts);
    weft_job_check_numbers(&job, "the source", source, true);
    weft_job_require(&job, low < high && isfinite(high - low), WEFT_ERROR_ARGUMENT,
                     "there is no finite range from %g up to %g", low, high);
    weft_job_require(&job, counts.count <= MOST_BINS, WEFT_ERROR_RANGE, "%" PRIu64 " bins are more than %d",
                     counts.count, MOST_BINS);
    weft_job_require(&job, counts.type == WEFT_TYPE_UINT64 || source.count <= UINT32_MAX, WEFT_ERROR_RANGE,
                     "a count of %" PRIu64 " elements may not fit in uint32_t", source.count);
    if (weft_job_is_well(&job) && counts.count > 0)
        count_bins(&job, counts, source, low, high);
    return weft_job_end(&job);
}
