/* A kernel's entry on CUDA. */
#ifndef WEFT_DETAIL_CUDA_ENTRY_H
#define WEFT_DETAIL_CUDA_ENTRY_H

#define WEFT_DETAIL_ENTRY(name, lane_count, shared_type)                                          \
    WEFT_DETAIL_CHECK_BLOCK(static_assert, lane_count, shared_type)                               \
    extern "C" __global__ void __launch_bounds__(lane_count)                                      \
        weft_entry_##name(const name##_arguments weft_arguments, weft_fault *weft_fault_record) { \
        __shared__ __align__(16) shared_type weft_shared;                                         \
        weft_block weft_this = {lane_count, weft_fault_record};                                   \
        weft_body_##name(weft_this, weft_arguments, &weft_shared);                                \
    }

#endif
