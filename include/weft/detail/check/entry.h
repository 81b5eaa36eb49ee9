/* A kernel's entry on the check device: a weft_cpu_entry that runs one lane of the block `first`. */
#ifndef WEFT_DETAIL_CHECK_ENTRY_H
#define WEFT_DETAIL_CHECK_ENTRY_H

#ifdef WEFT_DETAIL_CHECK_IS_WATCHED
/* gcc does not announce the copies that pass a struct to a function or back, so no call may remain. */
#define WEFT_DETAIL_ENTRY_ATTRIBUTES __attribute__((visibility("hidden"), flatten))
#else
#define WEFT_DETAIL_ENTRY_ATTRIBUTES __attribute__((visibility("hidden")))
#endif

#define WEFT_DETAIL_ENTRY(name, lane_count, shared_type)                                                \
    WEFT_DETAIL_ENTRY_ATTRIBUTES weft_cpu_entry WEFT_DETAIL_JOIN(weft_entry_##name##_, WEFT_VARIANT);   \
    void WEFT_DETAIL_JOIN(weft_entry_##name##_, WEFT_VARIANT)(const void *weft_arguments,               \
                                                              const weft_cpu_launch *weft_shape,        \
                                                              uint64_t weft_first, uint64_t weft_end) { \
        if (weft_first == weft_end) {                                                                   \
            weft_detail_check_tell_block_size(lane_count, sizeof(shared_type));                         \
            return;                                                                                     \
        }                                                                                               \
        const weft_block weft_this = {weft_shape, weft_first, weft_shape->block_count, lane_count,      \
                                      weft_detail_check_this_lane()};                                   \
        weft_body_##name(weft_this, *(const name##_arguments *)weft_arguments,                          \
                         (shared_type *)weft_this.lane->shared);                                        \
    }

#endif
