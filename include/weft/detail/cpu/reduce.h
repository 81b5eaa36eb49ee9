/* Reductions on a CPU. The slots are laid out as states are, a word of all of them side by side, to
 * vectorise. */
#ifndef WEFT_DETAIL_CPU_REDUCE_H
#define WEFT_DETAIL_CPU_REDUCE_H

#include "../reduce_in_loops.h"
#include "state.h"

#define WEFT_DETAIL_SLOTS(type, slots) WEFT_DETAIL_STORAGE(type, slots, WEFT_DETAIL_REDUCTION_SLOTS)
#define WEFT_DETAIL_GET_SLOT WEFT_DETAIL_LOAD_STATE
#define WEFT_DETAIL_SET_SLOT WEFT_DETAIL_STORE_STATE

#define WEFT_DETAIL_KEEP_STORED(variable) __asm__("" ::"m"(variable))

#define WEFT_DETAIL_REDUCE WEFT_DETAIL_REDUCE_IN_LOOPS

#endif
