/*
 * The arguments that a reduction's kernel has before its own. weft_launch_reduction sets them, and launches
 * the kernel twice: with a block for each chunk of the terms, and then with one block for the chunks'
 * results.
 */
#ifndef WEFT_DETAIL_REDUCTION_H
#define WEFT_DETAIL_REDUCTION_H

#include "arguments.h"

/* The slots fix the order of a reduction, and so its bits: see reduce.h. */
enum { WEFT_DETAIL_REDUCTION_SLOTS = 256, WEFT_DETAIL_MOST_REDUCED_BYTES = 1024 };

/* Without `weft_partials`, a block works out its terms. `weft_results` has an element for each block. */
#define WEFT_DETAIL_REDUCTION_ARGUMENTS(type, VALUE, POINTER) \
    VALUE(uint64_t, weft_terms)                               \
    VALUE(uint64_t, weft_chunk_terms)                         \
    POINTER(type, weft_partials)                              \
    POINTER(type, weft_results)

/* Walks the list `(type, EACH, list)`. */
#define WEFT_DETAIL_EACH_IN_REDUCTION(list, VALUE, POINTER, VIEW) \
    WEFT_DETAIL_EACH_IN_OPENED_REDUCTION(WEFT_DETAIL_UNWRAP list, VALUE, POINTER, VIEW)
#define WEFT_DETAIL_EACH_IN_OPENED_REDUCTION(...) WEFT_DETAIL_EACH_IN_REDUCTION_NOW(__VA_ARGS__)
#define WEFT_DETAIL_EACH_IN_REDUCTION_NOW(type, EACH, list, VALUE, POINTER, VIEW) \
    WEFT_DETAIL_REDUCTION_ARGUMENTS(type, VALUE, POINTER) EACH(list, VALUE, POINTER, VIEW)

#define WEFT_DETAIL_DECLARE_REDUCTION(name, type, EACH, list) \
    typedef type name##_result;                               \
    WEFT_DETAIL_DECLARE_FROM(name, WEFT_DETAIL_EACH_IN_REDUCTION, (type, EACH, list))

#endif
