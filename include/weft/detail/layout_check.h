/*
 * A kernel's arguments are copied byte for byte from host code to a target, which another compiler has built,
 * perhaps with other flags or macros. Each compiler therefore works out `weft_layout_NAME`, a hash of the
 * size and alignment of every argument. Every target is held to the descriptor's when it is compiled, and
 * host code at each launch.
 */
#ifndef WEFT_DETAIL_LAYOUT_CHECK_H
#define WEFT_DETAIL_LAYOUT_CHECK_H

#include "target.h"

#ifdef __cplusplus
#define WEFT_DETAIL_LAYOUT_ALIGNMENT(type) alignof(type)
#define WEFT_DETAIL_LAYOUT_ASSERT static_assert
#else
#define WEFT_DETAIL_LAYOUT_ALIGNMENT(type) __alignof__(type)
#define WEFT_DETAIL_LAYOUT_ASSERT _Static_assert
#endif

/* One step of the hash, which stays below 2^31. The modulus varies so that the order of the steps counts. */
#define WEFT_DETAIL_LAYOUT_STEP(type) \
    *(2654435761U + 64 * sizeof(type) + WEFT_DETAIL_LAYOUT_ALIGNMENT(type)) % (2147483647U - 2 * sizeof(type))
#define WEFT_DETAIL_VALUE_LAYOUT(type, name) WEFT_DETAIL_LAYOUT_STEP(type)
#define WEFT_DETAIL_POINTER_LAYOUT(type, name) WEFT_DETAIL_LAYOUT_STEP(WEFT_GLOBAL char *)
#define WEFT_DETAIL_VIEW_LAYOUT(table, name) WEFT_DETAIL_LAYOUT_STEP(table##_view)

/* The struct's own size and alignment come first, because packing changes nothing else. */
#define WEFT_DETAIL_LAYOUT(name, EACH, list)          \
    (int)(1 WEFT_DETAIL_LAYOUT_STEP(name##_arguments) \
              EACH(list, WEFT_DETAIL_VALUE_LAYOUT, WEFT_DETAIL_POINTER_LAYOUT, WEFT_DETAIL_VIEW_LAYOUT))

/* A target is compiled with -Dweft_expected_layout_NAME='WEFT_DETAIL_KNOWN(hash)'. Without it, any layout
 * passes. */
#define WEFT_DETAIL_KNOWN(hash) ~, hash
#define WEFT_DETAIL_SECOND_NOW(first, second, ...) second
#define WEFT_DETAIL_KNOWN_OR(...) WEFT_DETAIL_SECOND_NOW(__VA_ARGS__, ~)
#define WEFT_DETAIL_CHECK_LAYOUT(name)                                                               \
    WEFT_DETAIL_LAYOUT_ASSERT(                                                                       \
        weft_layout_##name == WEFT_DETAIL_KNOWN_OR(weft_expected_layout_##name, weft_layout_##name), \
        "an argument of the kernel " #name " has another size or alignment here than on the host");

#if WEFT_DETAIL_HAS_HOST_API

#include "image.h"

/* Host code adds this to the size of the arguments if their layout is not the kernel's, and so is refused. */
#define WEFT_DETAIL_OTHER_LAYOUT (SIZE_MAX / 2 + 1)

static inline size_t weft_detail_argument_bytes(const weft_kernel *kernel, size_t bytes, uint32_t layout) {
    return kernel->version < 2 || kernel->layout == layout ? bytes : bytes + WEFT_DETAIL_OTHER_LAYOUT;
}

#define WEFT_DETAIL_ARGUMENT_BYTES(name) \
    weft_detail_argument_bytes(WEFT_KERNEL_OF(name), sizeof(name##_arguments), weft_layout_##name)

#endif
#endif
