/* States on CUDA are a thread's local variables. */
#ifndef WEFT_DETAIL_CUDA_STATE_H
#define WEFT_DETAIL_CUDA_STATE_H

/* Lets an array's type stand before a name. */
template <typename Type> using weft_detail_same = Type;

#define WEFT_DETAIL_STATE(type, storage, slots) weft_detail_same<type> storage = {}
#define WEFT_DETAIL_BIND(storage, slot, name) WEFT_DETAIL_LET(auto &, name, storage)

#include "../lanes/state.h"

#endif
