/* States on OpenCL. A work-item that is alone in its group keeps those of all lanes. */
#ifndef WEFT_DETAIL_OPENCL_STATE_H
#define WEFT_DETAIL_OPENCL_STATE_H

#define WEFT_DETAIL_LANE_SLOTS (WEFT_DETAIL_HAS_ONE_ITEM ? WEFT_DETAIL_LANE_COUNT : 1)
#define WEFT_DETAIL_SLOT_OF(lane) (WEFT_DETAIL_HAS_ONE_ITEM ? (lane) : 0)
#define WEFT_DETAIL_EACH_LANE(block, lane)                                      \
    WEFT_DETAIL_THEN_MEET                                                       \
    for (int weft_slot_ = 0; weft_slot_ < WEFT_DETAIL_LANE_SLOTS; weft_slot_++) \
    WEFT_DETAIL_LET(const int, lane, weft_slot_ + weft_detail_lane(block))

#include "../lanes/state.h"

#endif
