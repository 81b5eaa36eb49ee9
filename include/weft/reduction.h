/**
 * Reductions over a grid: kernels that combine a term for each index into one value of the user's type, with
 * the user's operation. kernel/reduce.h defines them. Host code and kernels may both include this.
 */
#ifndef WEFT_REDUCTION_H
#define WEFT_REDUCTION_H

#include "detail/reduction.h"
#include "launch.h"

/**
 * Declares the reduction `name`, whose terms and result are of `type`. LIST names its arguments, as for
 * WEFT_DECLARE_KERNEL.
 */
#define WEFT_DECLARE_REDUCTION(name, type, LIST) \
    WEFT_DETAIL_DECLARE_REDUCTION(name, type, WEFT_DETAIL_EACH_IN_MACRO, LIST)

#if WEFT_DETAIL_HAS_HOST_API

/**
 * Queues a reduction of `count` terms, at most 2^40. The order in which they are combined depends on `count`
 * alone, so the result has the same bits on every device. `result` may lie in any memory, the host's
 * included; keep it alive until the queue has passed the call. Scratch comes from the device's pool, and a
 * graph can record the call. Otherwise it is as weft_launch.
 */
WEFT_API weft_status weft_launch_reduction(weft_queue *queue, const weft_kernel *kernel, uint64_t count,
                                           void *result, size_t result_bytes, const void *arguments,
                                           size_t argument_bytes);

/** WEFT_LAUNCH_REDUCTION(queue, name, count, result, .argument = value, ...): weft_launch_reduction. */
#define WEFT_LAUNCH_REDUCTION(queue, name, count, ...) \
    WEFT_DETAIL_LAUNCH_REDUCTION(queue, name, count, __VA_ARGS__, )

/* The conditional makes the compiler compare the type of `result` with the reduction's. */
#define WEFT_DETAIL_LAUNCH_REDUCTION(queue, name, count, result, ...)                               \
    weft_launch_reduction(queue, WEFT_KERNEL_OF(name), count, 1 ? (result) : (name##_result *)0,    \
                          sizeof(name##_result),                                                    \
                          WEFT_DETAIL_TEMPORARY(name##_arguments, .weft_reserved = 0, __VA_ARGS__), \
                          WEFT_DETAIL_ARGUMENT_BYTES(name))

#endif
#endif
