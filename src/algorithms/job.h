/*
 * One call of an algorithm: its checks, its scratch and its launches. After the first failure every step does
 * nothing, so an algorithm reads as a straight list. It takes all its scratch before it writes to a target.
 */
#ifndef WEFT_ALGORITHMS_JOB_H
#define WEFT_ALGORITHMS_JOB_H

#include "algorithms/plans.h"
#include "core/error.h"
#include "core/float_environment.h"

#include <weft/algorithms.h>

enum { WEFT_JOB_BLOCKS = 16 };

typedef struct weft_job {
    weft_queue *queue;
    const char *name; /* of the public function */
    weft_status status;
    weft_float_environment
        callers_environment; /* what the host computes for the kernels must not depend on it */
    uint32_t block_count;
    void *blocks[WEFT_JOB_BLOCKS];
} weft_job;

/* job.c */

void weft_job_begin(weft_job *job, weft_queue *queue, const char *name);
/* Frees the scratch, and gives the first failure. */
weft_status weft_job_end(weft_job *job);

static inline bool weft_job_is_well(const weft_job *job) {
    return job->status == WEFT_OK;
}

/* Fails the job with this status and message unless `holds`. */
void weft_job_require(weft_job *job, bool holds, weft_status status, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

void *weft_job_allocate(weft_job *job, uint64_t count, size_t element_bytes);
/* Queues zeroing `bytes`, a multiple of 8. */
void weft_job_zero(weft_job *job, void *target, size_t bytes);
void weft_job_launch(weft_job *job, const weft_kernel *kernel, weft_grid grid, const void *arguments);

/* Launches name_32 or name_64, whose arguments are alike. */
#define WEFT_JOB_LAUNCH(job, name, word_bytes, grid, arguments)                                          \
    weft_job_launch(job, (word_bytes) == sizeof(uint32_t) ? &name##_32_kernel : &name##_64_kernel, grid, \
                    arguments)

bool weft_job_has_warps(const weft_job *job);
/* Whether a block's lanes are a loop. */
bool weft_job_is_on_cpu(const weft_job *job);
bool weft_job_reaches(const weft_job *job, const void *pointer);
/* Into how many strips `count` elements are cut, so that a block for each keeps the device busy. */
uint64_t weft_job_strips(const weft_job *job, uint64_t count);
/* The same, but with several for each core if they are long, so that a slow core does not hold up the rest.
 */
uint64_t weft_job_stealable_strips(const weft_job *job, uint64_t count);

/* Where kernels write a single result: to `wanted` if they can reach it and it is not `avoided`. */
void *weft_job_result(weft_job *job, void *wanted, size_t bytes, const void *avoided);
void weft_job_deliver_result(weft_job *job, void *wanted, const void *written, size_t bytes);

/* span.c */

void weft_job_check_span(weft_job *job, const char *role, weft_span span);
void weft_job_check_numbers(weft_job *job, const char *role, weft_span span, bool allows_bytes);
void weft_job_check_indices(weft_job *job, const char *role, weft_span span);
/* Checks that `span` has elements like `model`'s, and at least `count`. */
void weft_job_check_like(weft_job *job, const char *role, weft_span span, weft_span model, uint64_t count);

bool weft_spans_overlap(weft_span left, weft_span right);
weft_span weft_span_of_column(const weft_table *table, weft_column column);

/* The weft_type of a field's elements. */
uint32_t weft_type_of_field(const weft_field *field);

/* The same elements, with the length of `leader`. */
static inline weft_span weft_span_follow(weft_span span, weft_span leader) {
    span.count = leader.count;
    span.live = leader.live;
    return span;
}

/* move.c. Kernels work on arrays of words; other spans go through scratch. */

/* An uninitialised array with the type and length of `model`. */
weft_span weft_job_array_like(weft_job *job, weft_span model);
/* Moves as many elements as `source` has, or as `indices` has if that is not NULL. */
void weft_job_move(weft_job *job, weft_span target, weft_span source, const weft_span *indices);
/* `source` as an array, and a copy of it if `must_copy`. */
weft_span weft_job_input(weft_job *job, weft_span source, bool must_copy);
/* An array to write in the place of `target`, and its move to there. */
weft_span weft_job_output(weft_job *job, weft_span target);
void weft_job_deliver(weft_job *job, weft_span target, weft_span written);

/* The widest access that suits all of a span's addresses and sizes: 1, 4 or 8 bytes. */
uint32_t weft_span_unit(weft_span span);
/* Whether each element is one such access, and follows the one before. */
bool weft_span_is_array_of_units(weft_span span);
weft_walk weft_span_walk(weft_span span);

/* reduce.c */

typedef struct weft_fold_plan {
    weft_order order;
    uint32_t fold; /* a weft_fold */
    bool wants_index;
} weft_fold_plan;

/* Checks a reduction and its source, and says how kernels carry it out. */
weft_fold_plan weft_job_plan_fold(weft_job *job, weft_reduction reduction, weft_span source);

/* order.c */

/* Places go to all of the type's values but NaNs. */
weft_order weft_order_of(uint32_t type, bool is_descending);
/* Places go to the values for which the comparison holds, or to the others if `*is_inverted`. */
weft_order weft_order_where(uint32_t type, uint32_t comparison, uint64_t value, uint32_t *is_inverted);

static inline bool weft_type_is_real(uint32_t type) {
    return type == WEFT_TYPE_FLOAT || type == WEFT_TYPE_DOUBLE;
}

/* The words that kernels hold numbers of this type in. Bytes are widened as they are read. */
static inline uint32_t weft_word_bytes(uint32_t type) {
    return type == WEFT_TYPE_INT64 || type == WEFT_TYPE_UINT64 || type == WEFT_TYPE_DOUBLE ? 8 : 4;
}

static inline bool weft_type_is_unsigned(uint32_t type) {
    return type == WEFT_TYPE_UINT32 || type == WEFT_TYPE_UINT64;
}

/* The size of a number; 0 for anything else. */
uint32_t weft_type_bytes(uint32_t type);

#endif
