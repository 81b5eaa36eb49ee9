/* Loops over exactly a block's lanes, for targets whose lanes are threads. */
#ifndef WEFT_DETAIL_LANES_STATE_H
#define WEFT_DETAIL_LANES_STATE_H

#include "../state.h"

#ifndef WEFT_DETAIL_EACH_LANE
#define WEFT_DETAIL_LANE_SLOTS 1
#define WEFT_DETAIL_SLOT_OF(lane) 0
#define WEFT_DETAIL_EACH_LANE(block, lane) WEFT_DETAIL_LET(const int, lane, weft_detail_lane(block))
#endif

#define WEFT_DETAIL_EACH_LANE_2D(block, x, y, width)                               \
    WEFT_DETAIL_EACH_LANE(block, weft_lane_)                                       \
    WEFT_DETAIL_LET(const int, y, (int)((unsigned)weft_lane_ / (unsigned)(width))) \
    WEFT_DETAIL_LET(const int, x, (int)((unsigned)weft_lane_ % (unsigned)(width)))

/* C has no references, so the body works on a copy. The struct lets an array be assigned. */
#ifndef WEFT_DETAIL_STATE
#define WEFT_DETAIL_STATE(type, storage, slots) \
    typedef __typeof__(type) storage##_type;    \
    struct storage##_box {                      \
        storage##_type value;                   \
    } storage[slots] = {0}

#define WEFT_DETAIL_BIND(storage, slot, name)                                           \
    for (int weft_bound_##name = 1; weft_bound_##name;)                                 \
        for (storage##_type name; weft_bound_##name;)                                   \
            for (*(struct storage##_box *)&(name) = (storage)[slot]; weft_bound_##name; \
                 (storage)[slot] = *(struct storage##_box *)&(name), weft_bound_##name = 0)
#endif

#endif
