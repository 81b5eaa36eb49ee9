/* What detail/fault.h needs, in OpenCL C. */
#ifndef WEFT_DETAIL_OPENCL_FAULT_H
#define WEFT_DETAIL_OPENCL_FAULT_H

#define WEFT_DETAIL_LITERAL __constant
#define WEFT_DETAIL_PRINTF printf
#define WEFT_DETAIL_COLD static __attribute__((unused))
#define WEFT_DETAIL_FAULT_OF(block) ((block).fault)

/*
 * The record is in pinned memory. Where atomics cannot be used on that, or cannot order it, lanes that fail
 * different assertions at one moment may mix their texts.
 */
#define WEFT_DETAIL_CLAIM_FAULT weft_detail_claim_fault
#define WEFT_DETAIL_PUBLISH_FAULT weft_detail_publish_fault

/* clang-format off */
WEFT_DETAIL_ON_DEVICE if defined(WEFT_OPENCL_NO_HOST_ATOMICS) || WEFT_OPENCL_ORDERED_SCOPE == WEFT_BLOCK
WEFT_FUNCTION bool weft_detail_claim_fault(volatile __global weft_fault *fault) {
    const bool is_first = !fault->claimed;
    fault->claimed = 1;
    return is_first;
}

WEFT_FUNCTION void weft_detail_publish_fault(volatile __global weft_fault *fault, uint32_t length) {
    fault->text_length = length;
}
WEFT_DETAIL_ON_DEVICE else
WEFT_FUNCTION bool weft_detail_claim_fault(__global weft_fault *fault) {
    return WEFT_DETAIL_CLAIM_BY_ATOMICS(fault);
}

WEFT_FUNCTION void weft_detail_publish_fault(__global weft_fault *fault, uint32_t length) {
    WEFT_DETAIL_PUBLISH_BY_ATOMICS(fault, length);
}
WEFT_DETAIL_ON_DEVICE endif
/* clang-format on */

#endif
