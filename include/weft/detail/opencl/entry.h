/* A kernel's entry on OpenCL. */
#ifndef WEFT_DETAIL_OPENCL_ENTRY_H
#define WEFT_DETAIL_OPENCL_ENTRY_H

/*
 * With NVIDIA's warp instructions the collectives need a word for each warp. Elsewhere they get a word for
 * each lane if that fits in a GPU's 48 KiB, and else take turns in 1000 bytes.
 */
/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifdef WEFT_OPENCL_NVIDIA
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_SCRATCH_WORDS(lanes, shared_bytes) WEFT_WARP_LANES
WEFT_DETAIL_ON_DEVICE else
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_SCRATCH_WORDS(lanes, shared_bytes) ((shared_bytes) + 8 * (lanes) < 48 * 1024 - 32 ? (lanes) : 96)
WEFT_DETAIL_ON_DEVICE endif
/* clang-format on */

/* Pointers travel as integers, because a struct argument may not hold any. */
#define WEFT_DETAIL_ENTRY(name, lane_count, shared_type)                                                    \
    WEFT_DETAIL_CHECK_BLOCK(_Static_assert, lane_count, shared_type)                                        \
    typedef struct {                                                                                        \
        ulong words[sizeof(name##_arguments) / 8];                                                          \
    } weft_words_##name;                                                                                    \
    __kernel                                                                                                \
        __attribute__((reqd_work_group_size(WEFT_OPENCL_ITEMS(lane_count), 1, 1))) void weft_entry_##name(  \
            const weft_words_##name weft_words, const ulong weft_fault_record WEFT_OPENCL_GRID_PARAMETER) { \
        __local shared_type weft_shared __attribute__((aligned(16)));                                       \
        __local ulong weft_scratch[WEFT_OPENCL_SCRATCH_WORDS(lane_count, sizeof(shared_type))];             \
        const union {                                                                                       \
            weft_words_##name words;                                                                        \
            name##_arguments typed;                                                                         \
        } weft_arguments = {weft_words};                                                                    \
        const weft_block weft_this = {                                                                      \
            WEFT_OPENCL_ITEMS(lane_count), WEFT_OPENCL_SCRATCH_WORDS(lane_count, sizeof(shared_type)),      \
            weft_scratch, (__global weft_fault *)weft_fault_record, WEFT_OPENCL_GRID};                      \
        weft_body_##name(weft_this, weft_arguments.typed, &weft_shared);                                    \
    }

#endif
