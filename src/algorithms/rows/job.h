/* What the algorithms for each row share on the host: checking jagged spans, and sharing rows out. */
#ifndef WEFT_ALGORITHMS_ROWS_JOB_H
#define WEFT_ALGORITHMS_ROWS_JOB_H

#include "algorithms/job.h"
#include "algorithms/rows/plans.h"

typedef weft_reduce_rows_32_arguments weft_rows_arguments;

/* span.c */

void weft_job_check_jagged(weft_job *job, const char *role, weft_jagged_span span);
/* Checks that `span` has elements like `model`'s, and at least `rows` rows. */
void weft_job_check_jagged_like(weft_job *job, const char *role, weft_jagged_span span, weft_span model,
                                uint64_t rows);
/* `source`, with its values moved to scratch if writing to `written` could change them. */
weft_jagged_span weft_job_jagged_input(weft_job *job, weft_jagged_span source, weft_span written);
/* Whether each row of one span is the same memory as that row of the other. */
bool weft_jagged_spans_are_one(weft_jagged_span left, weft_jagged_span right);

/* Sets the arguments that WEFT_JAGGED_ARGUMENT declares for `name`, once those of the source are set. */
#define WEFT_SET_JAGGED(arguments, name, span)                                          \
    do {                                                                                \
        const bool lies_as_source = (span).starts == (arguments).source_starts &&       \
                                    (span).counts == (arguments).source_counts &&       \
                                    (span).values.count >= (arguments).source_capacity; \
        (arguments).name = (span).values.first;                                         \
        (arguments).name##_starts = lies_as_source ? NULL : (span).starts;              \
        (arguments).name##_counts = (span).counts;                                      \
        (arguments).name##_capacity = (uint32_t)(span).values.count;                    \
    } while (0)

/* share.c */

/*
 * The arguments for going through the rows of `source`, with a list for those that have more than
 * `long_row` elements, in tiles of 2^tile_bits.
 */
weft_rows_arguments weft_job_share_rows(weft_job *job, weft_jagged_span source, uint32_t long_row,
                                        uint32_t tile_bits);
void weft_job_empty_list(weft_job *job, const weft_rows_arguments *arguments);
weft_grid weft_job_row_grid(const weft_job *job, const weft_rows_arguments *arguments);
weft_grid weft_job_tile_grid(const weft_job *job, const weft_rows_arguments *arguments);

#endif
