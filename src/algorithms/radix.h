/* The radix sort on arrays, which the public sorts build on. */
#ifndef WEFT_ALGORITHMS_RADIX_H
#define WEFT_ALGORITHMS_RADIX_H

#include "algorithms/job.h"

/* Without `target_values` there are no values; without `source_values`, a key's value is its index. */
typedef struct weft_radix_sort {
    weft_span source; /* the keys */
    void *target;
    const uint32_t *source_values;
    uint32_t *target_values;
    uint32_t key_bits;
    bool is_descending;
} weft_radix_sort;

/* Whether the first pass writes to the targets, which then must not overlap the sources. */
static inline bool weft_radix_starts_in_target(uint32_t key_bits) {
    return weft_pieces_in(key_bits, WEFT_DIGIT_BITS) % 2 == 1;
}

/* Checks the keys and the options, and gives a sort that still lacks its arrays. */
weft_radix_sort weft_job_plan_sort(weft_job *job, const char *role, weft_span keys,
                                   const weft_sort_options *given);

void weft_job_radix_sort(weft_job *job, weft_radix_sort sort);

#endif
