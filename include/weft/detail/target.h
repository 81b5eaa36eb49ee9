/* Picks the folder of detail/ that spells the kernel language for the compiler at hand. */
#ifndef WEFT_DETAIL_TARGET_H
#define WEFT_DETAIL_TARGET_H

#define WEFT_DETAIL_TEXT(...) #__VA_ARGS__
#define WEFT_DETAIL_JOIN_NOW(left, right) left##right
#define WEFT_DETAIL_JOIN(left, right) WEFT_DETAIL_JOIN_NOW(left, right)

/* clang-format off */
#if defined(WEFT_TARGET_CUDA)
#define WEFT_DETAIL_TARGET_HEADER(file) WEFT_DETAIL_TEXT(weft/detail/cuda/file)
#include "cuda/base.h"
#elif defined(WEFT_TARGET_OPENCL)
#define WEFT_DETAIL_TARGET_HEADER(file) WEFT_DETAIL_TEXT(weft/detail/opencl/file)
#include "opencl/base.h"
#elif defined(WEFT_TARGET_CHECK)
#define WEFT_DETAIL_TARGET_HEADER(file) WEFT_DETAIL_TEXT(weft/detail/check/file)
#include "cpu/base.h"
#include "check/hooks.h"
#else /* serial, threads, the descriptor, and host code */
#define WEFT_DETAIL_TARGET_HEADER(file) WEFT_DETAIL_TEXT(weft/detail/cpu/file)
#include "cpu/base.h"
#endif
/* clang-format on */

#if defined(WEFT_TARGET_CUDA) || defined(WEFT_TARGET_OPENCL)
#define WEFT_DETAIL_HAS_HOST_API 0
#else
#define WEFT_DETAIL_HAS_HOST_API 1
#endif

/* Statements that give a value: BEGIN statements; END(value). A target may have spelled them otherwise. */
#ifndef WEFT_DETAIL_BEGIN_EXPRESSION
/* clang-format off */
#define WEFT_DETAIL_BEGIN_EXPRESSION (__extension__({
#define WEFT_DETAIL_END_EXPRESSION(...) __VA_ARGS__; }))
/* clang-format on */
#endif

/** The lanes of a warp. A block's lanes are a multiple of this on every device, and results never depend on
 * the hardware's own width. */
enum { WEFT_WARP_LANES = 32 };

/* For each value of WEFT_TUNE. */
#define WEFT_DETAIL_CHECK_BLOCK(require, lane_count, shared_type)                                           \
    require((lane_count) >= WEFT_WARP_LANES && (lane_count) <= 1024 && (lane_count) % WEFT_WARP_LANES == 0, \
            "a block's lanes must be a multiple of 32, up to 1024");                                        \
    require(sizeof(shared_type) <= WEFT_MAX_SHARED_BYTES,                                                   \
            "block-shared memory is limited to WEFT_MAX_SHARED_BYTES");

/** Aligns a struct, as in `typedef struct WEFT_ALIGNED(16) hit { float x, y, z, t; } hit;`. */
#define WEFT_ALIGNED(bytes) __attribute__((aligned(bytes)))

/** A size or an index. */
typedef uint64_t weft_index;

#endif
