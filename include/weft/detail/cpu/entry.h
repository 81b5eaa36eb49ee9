/* A kernel's entry on a CPU: a weft_cpu_entry. */
#ifndef WEFT_DETAIL_CPU_ENTRY_H
#define WEFT_DETAIL_CPU_ENTRY_H

#ifndef WEFT_VARIANT
#define WEFT_DETAIL_ENTRY(name, lane_count, shared_type) \
    _Static_assert(0, "compile kernel files with weft cc; in CMake, give them to weft_add_kernels");
#else
#define WEFT_DETAIL_ENTRY(name, lane_count, shared_type)                                                \
    __attribute__((visibility("hidden")))                                                               \
    weft_cpu_entry WEFT_DETAIL_JOIN(weft_entry_##name##_, WEFT_VARIANT);                                \
    void WEFT_DETAIL_JOIN(weft_entry_##name##_, WEFT_VARIANT)(const void *weft_arguments,               \
                                                              const weft_cpu_launch *weft_shape,        \
                                                              uint64_t weft_first, uint64_t weft_end) { \
        _Alignas(64) shared_type weft_shared;                                                           \
        for (uint64_t weft_next = weft_first; weft_next < weft_end; weft_next++) {                      \
            weft_block weft_this = {weft_shape, weft_next, weft_shape->block_count, lane_count,         \
                                    weft_has_tiles_##name};                                             \
            weft_body_##name(weft_this, *(const name##_arguments *)weft_arguments, &weft_shared);       \
        }                                                                                               \
    }
#endif

#endif
