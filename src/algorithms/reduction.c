/* Launching a user's reduction: include/weft/detail/reduction.h says how its kernel works. */
#include "algorithms/job.h"

#include "core/command.h"

#include <inttypes.h>
#include <string.h>
#include <weft/reduction.h>

/* These fix the order of a reduction, and so its bits. There are chunks enough to fill a large GPU twice
 * over. */
enum { MOST_CHUNKS = 2048, LEAST_CHUNK_TERMS = 2 * WEFT_DETAIL_REDUCTION_SLOTS, MOST_TERMS_BITS = 40 };

/* How the arguments of every reduction begin. */
typedef struct leading_arguments {
    uint64_t weft_reserved;
    WEFT_DETAIL_REDUCTION_ARGUMENTS(void, WEFT_DETAIL_VALUE_FIELD, WEFT_DETAIL_POINTER_FIELD)
} leading_arguments;

static uint64_t chunk_terms_for(uint64_t count) {
    const uint64_t terms =
        weft_pieces_in(count, MOST_CHUNKS * WEFT_DETAIL_REDUCTION_SLOTS) * WEFT_DETAIL_REDUCTION_SLOTS;
    return terms > LEAST_CHUNK_TERMS ? terms : LEAST_CHUNK_TERMS;
}

static void launch_pass(weft_job *job, const weft_kernel *kernel, uint64_t blocks, leading_arguments leading,
                        char *arguments) {
    memcpy(arguments, &leading, sizeof leading);
    weft_job_launch(job, kernel, weft_blocks(blocks), arguments);
}

static void reduce(weft_job *job, const weft_kernel *kernel, uint64_t count, void *result,
                   size_t result_bytes, char *arguments) {
    const uint64_t chunk_terms = chunk_terms_for(count), chunks = weft_pieces_in(count, chunk_terms);
    void *const written = weft_job_result(job, result, result_bytes, NULL);
    leading_arguments leading = {
        .weft_terms = count, .weft_chunk_terms = chunk_terms, .weft_results = written};
    if (chunks > 1) {
        void *const partials = leading.weft_results = weft_job_allocate(job, chunks, result_bytes);
        launch_pass(job, kernel, chunks, leading, arguments);
        leading = (leading_arguments){.weft_terms = chunks,
                                      .weft_chunk_terms = chunks,
                                      .weft_partials = partials,
                                      .weft_results = written};
    }
    launch_pass(job, kernel, 1, leading, arguments);
    weft_job_deliver_result(job, result, written, result_bytes);
}

static bool is_reduction(const weft_kernel *kernel) {
    return kernel->parameter_count > 0 && strcmp(kernel->parameters()[0].name, "weft_terms") == 0;
}

weft_status weft_launch_reduction(weft_queue *queue, const weft_kernel *kernel, uint64_t count, void *result,
                                  size_t result_bytes, const void *arguments, size_t argument_bytes) {
    WEFT_REQUIRE(kernel);
    WEFT_REQUIRE(result);
    WEFT_REQUIRE(arguments);
    char own_arguments[WEFT_MAX_ARGUMENT_BYTES];
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    weft_job_require(&job, is_reduction(kernel), WEFT_ERROR_ARGUMENT,
                     "kernel '%s' is not a reduction: launch it with weft_launch", kernel->name);
    weft_job_require(&job, argument_bytes < WEFT_DETAIL_OTHER_LAYOUT, WEFT_ERROR_ARGUMENT,
                     "the reduction '%s' lays out its arguments otherwise than this code", kernel->name);
    weft_job_require(&job, argument_bytes == kernel->argument_bytes && argument_bytes <= sizeof own_arguments,
                     WEFT_ERROR_ARGUMENT,
                     "'%s' takes %" PRIu32 " bytes of arguments, and was given %zu; the limit is %zu",
                     kernel->name, kernel->argument_bytes, argument_bytes, sizeof own_arguments);
    weft_job_require(&job, result_bytes == kernel->shared_bytes, WEFT_ERROR_ARGUMENT,
                     "the result of '%s' has %" PRIu32 " bytes, not %zu", kernel->name, kernel->shared_bytes,
                     result_bytes);
    weft_job_require(&job, count <= (uint64_t)1 << MOST_TERMS_BITS, WEFT_ERROR_RANGE,
                     "%" PRIu64 " terms are more than 2^%d", count, MOST_TERMS_BITS);
    if (weft_job_is_well(&job))
        reduce(&job, kernel, count, result, result_bytes, memcpy(own_arguments, arguments, argument_bytes));
    return weft_job_end(&job);
}
