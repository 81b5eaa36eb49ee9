/*
 * The steps of the collectives, from the device's dialect. All lanes call these together:
 *
 *   weft_detail_before(block, value, &total)        the sum over earlier lanes, for uint and ulong
 *   weft_detail_flags_before(block, flag, &total)   the same for a flag
 *   weft_detail_fold(block, least, value)           the least or the sum over all lanes, for uint and ulong
 *   weft_detail_total(block, value)                 the sum of the first 32 lanes' floats or doubles
 */
#ifndef WEFT_DETAIL_OPENCL_FOLDS_H
#define WEFT_DETAIL_OPENCL_FOLDS_H

#include "../keys.h"

WEFT_DETAIL_OVERLOAD uint weft_detail_combine(bool least, uint left, uint right) {
    return least ? min(left, right) : left + right;
}

WEFT_DETAIL_OVERLOAD ulong weft_detail_combine(bool least, ulong left, ulong right) {
    return least ? min(left, right) : left + right;
}

/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_NVIDIA
#include "folds_nvidia.h"
WEFT_DETAIL_ON_DEVICE else
#include "folds_standard.h"
WEFT_DETAIL_ON_DEVICE endif
/* clang-format on */

#endif
