/* The head of a kernel's body, and kernels that are defined in one place. */
#ifndef WEFT_DETAIL_BODY_H
#define WEFT_DETAIL_BODY_H

/*
 * The entry calls weft_body_NAME, which calls the user's code with one more parameter. Only its type matters:
 * it gives the block's lanes as a constant expression, for the sizes of arrays.
 */
#define WEFT_DETAIL_BODY(name, block, arg, lane_count, shared_type, shared)                                 \
    WEFT_FUNCTION void weft_code_##name(weft_block, name##_arguments, WEFT_SHARED shared_type *,            \
                                        char(*)[lane_count]);                                               \
    WEFT_FUNCTION void weft_body_##name(const weft_block weft_this, const name##_arguments weft_arguments,  \
                                        WEFT_SHARED shared_type *const weft_shared) {                       \
        weft_code_##name(weft_this, weft_arguments, weft_shared, 0);                                        \
    }                                                                                                       \
    WEFT_FUNCTION void weft_code_##name(                                                                    \
        __attribute__((unused)) const weft_block block, __attribute__((unused)) const name##_arguments arg, \
        __attribute__((unused)) WEFT_SHARED shared_type *const shared,                                      \
        __attribute__((unused)) char(*const weft_only_in_a_kernels_body)[lane_count])

#define WEFT_DETAIL_KERNEL(name, block, arg, lane_count, shared_type, shared)                     \
    WEFT_FUNCTION void weft_body_##name(weft_block, name##_arguments, WEFT_SHARED shared_type *); \
    WEFT_DETAIL_CHECK_LAYOUT(name)                                                                \
    WEFT_DETAIL_ENTRY(name, lane_count, shared_type)                                              \
    WEFT_DETAIL_BODY(name, block, arg, lane_count, shared_type, shared)

#define WEFT_DETAIL_LANE_COUNT ((int)sizeof(*weft_only_in_a_kernels_body))

#if WEFT_DETAIL_HAS_HOST_API && !defined(WEFT_VARIANT) && !defined(WEFT_TARGET_DESCRIPTOR)
/* Host code needs only the declaration. To it the body is a function that nothing calls. */
#define WEFT_DETAIL_DEFINE_DECLARED WEFT_DETAIL_BODY
#else
#define WEFT_DETAIL_DEFINE_DECLARED WEFT_DETAIL_KERNEL
#endif

#define WEFT_DETAIL_DEFINE_KERNEL(name, block, arg, lane_count, shared_type, shared, list) \
    WEFT_DETAIL_DECLARE_FROM(name, WEFT_DETAIL_EACH_IN_PLACE, list);                       \
    WEFT_DETAIL_DEFINE_DECLARED(name, block, arg, lane_count, shared_type, shared)

#endif
