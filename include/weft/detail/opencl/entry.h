/* A kernel's entry on OpenCL. */
#ifndef WEFT_DETAIL_OPENCL_ENTRY_H
#define WEFT_DETAIL_OPENCL_ENTRY_H

/* The collectives get a word for each lane if that fits in a GPU's 48 KiB, and else take turns in 1000 bytes.
 */
#define WEFT_DETAIL_SCRATCH_WORDS(lane_count, shared_type) \
    (sizeof(shared_type) + 8 * (lane_count) < 48 * 1024 - 32 ? (lane_count) : 96)

/* Pointers travel as integers, because a struct argument may not hold any. A launch with no fault record is a
 * rehearsal. */
#define WEFT_DETAIL_ENTRY(name, lane_count, shared_type)                                                   \
    WEFT_DETAIL_CHECK_BLOCK(_Static_assert, lane_count, shared_type)                                       \
    typedef struct {                                                                                       \
        ulong words[sizeof(name##_arguments) / 8];                                                         \
    } weft_words_##name;                                                                                   \
    __kernel                                                                                               \
        __attribute__((reqd_work_group_size(WEFT_OPENCL_ITEMS(lane_count), 1, 1))) void weft_entry_##name( \
            const weft_words_##name weft_words, const ulong weft_fault_record) {                           \
        __local shared_type weft_shared __attribute__((aligned(16)));                                      \
        __local ulong weft_scratch[WEFT_DETAIL_SCRATCH_WORDS(lane_count, shared_type)];                    \
        if (WEFT_DETAIL_HAS_ONE_ITEM && !weft_fault_record)                                                \
            return;                                                                                        \
        const union {                                                                                      \
            weft_words_##name words;                                                                       \
            name##_arguments typed;                                                                        \
        } weft_arguments = {weft_words};                                                                   \
        const weft_block weft_this = {WEFT_OPENCL_ITEMS(lane_count),                                       \
                                      WEFT_DETAIL_SCRATCH_WORDS(lane_count, shared_type), weft_scratch,    \
                                      (__global weft_fault *)weft_fault_record};                           \
        weft_body_##name(weft_this, weft_arguments.typed, &weft_shared);                                   \
    }

#endif
