/* A kernel's entry on the check device: a weft_cpu_entry that runs one lane of the block `first`. */
#ifndef WEFT_DETAIL_CHECK_ENTRY_H
#define WEFT_DETAIL_CHECK_ENTRY_H

#define WEFT_DETAIL_ENTRY(name, lane_count, shared_type)                                                \
    __attribute__((visibility("hidden")))                                                               \
    weft_cpu_entry WEFT_DETAIL_JOIN(weft_entry_##name##_, WEFT_VARIANT);                                \
    void WEFT_DETAIL_JOIN(weft_entry_##name##_, WEFT_VARIANT)(const void *weft_arguments,               \
                                                              const weft_cpu_launch *weft_shape,        \
                                                              uint64_t weft_first, uint64_t weft_end) { \
        const weft_block weft_this = {weft_shape, weft_first, weft_shape->block_count, lane_count,      \
                                      weft_detail_check_this_lane()};                                   \
        (void)weft_end;                                                                                 \
        weft_body_##name(weft_this, *(const name##_arguments *)weft_arguments,                          \
                         (shared_type *)weft_this.lane->shared);                                        \
    }

#endif
