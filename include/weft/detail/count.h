/* The steps of a loop, from a count of any integer type. */
#ifndef WEFT_DETAIL_COUNT_H
#define WEFT_DETAIL_COUNT_H

#include "target.h"

WEFT_FUNCTION weft_index weft_detail_steps(bool is_signed, weft_index count) {
    return is_signed && (int64_t)count < 0 ? 0 : count;
}

/* A negative count gives none, as in C's `for`. The first argument takes only the type from `count`. */
#define WEFT_DETAIL_STEPS(count) weft_detail_steps((1 ? 0 : (count)) - 1 < 1, (weft_index)(count))

#endif
