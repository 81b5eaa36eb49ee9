/* Loads on a CPU go element by element, which leaves the vectoriser free to work across lanes. */
#ifndef WEFT_DETAIL_CPU_LOADS_H
#define WEFT_DETAIL_CPU_LOADS_H

#define WEFT_DETAIL_READ_ONLY(pointer) ((void)0, *(pointer))
#define WEFT_DETAIL_PREFETCH(pointer) __builtin_prefetch(pointer)

#ifndef WEFT_DETAIL_ALIGNED_TO_16
#define WEFT_DETAIL_ALIGNED_TO_16(pointer) (pointer)
#endif

#define WEFT_DETAIL_MOVE_16(target, source)                                     \
    __typeof__(&*(target)) const weft_target_ = (target);                       \
    __typeof__(&*(source)) const weft_source_16_ = (source);                    \
    WEFT_UNROLL                                                                 \
    for (size_t weft_at_ = 0; weft_at_ < 16 / sizeof *weft_target_; weft_at_++) \
    weft_target_[weft_at_] = weft_source_16_[weft_at_]

#define WEFT_DETAIL_LOAD_16(array, pointer) WEFT_DETAIL_MOVE_16(array, WEFT_DETAIL_ALIGNED_TO_16(pointer))
#define WEFT_DETAIL_STORE_16(pointer, array) WEFT_DETAIL_MOVE_16(WEFT_DETAIL_ALIGNED_TO_16(pointer), array)

#endif
