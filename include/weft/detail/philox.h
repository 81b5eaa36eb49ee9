/* The rounds of Philox4x32. */
#ifndef WEFT_DETAIL_PHILOX_H
#define WEFT_DETAIL_PHILOX_H

#include "target.h"

/* The four words of the counter, and the two of the key. */
typedef struct weft_detail_philox {
    uint32_t first, second, third, fourth, key_low, key_high;
} weft_detail_philox;

WEFT_FUNCTION weft_detail_philox weft_detail_philox_round(weft_detail_philox state) {
    const uint64_t of_first = (uint64_t)state.first * 0xD2511F53U,
                   of_third = (uint64_t)state.third * 0xCD9E8D57U;
    const weft_detail_philox next = {(uint32_t)(of_third >> 32) ^ state.second ^ state.key_low,
                                     (uint32_t)of_third,
                                     (uint32_t)(of_first >> 32) ^ state.fourth ^ state.key_high,
                                     (uint32_t)of_first,
                                     state.key_low + 0x9E3779B9U,
                                     state.key_high + 0xBB67AE85U};
    return next;
}

/* Written out, because a loop here could keep the caller's lane loop from vectorising. */
WEFT_FUNCTION weft_detail_philox weft_detail_five_philox_rounds(weft_detail_philox state) {
    state = weft_detail_philox_round(weft_detail_philox_round(state));
    return weft_detail_philox_round(weft_detail_philox_round(weft_detail_philox_round(state)));
}

#endif
