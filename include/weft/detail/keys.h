/* Functions of the six number types, and their map to unsigned keys that sort in the same order. */
#ifndef WEFT_DETAIL_KEYS_H
#define WEFT_DETAIL_KEYS_H

/* Define a function as WEFT_DETAIL_TYPED(function, type). Call it by type with _NAMED, or by value with
 * _PICK. */
#include WEFT_DETAIL_TARGET_HEADER(overloads.h)

#define WEFT_DETAIL_IS_FLOATING(type) ((type)1 / 2 > 0)
#define WEFT_DETAIL_TOP_BIT(key_type) ((key_type)1 << (8 * sizeof(key_type) - 1))

/* A rank is a key that is least for the best value, and greatest for a NaN. `last_rank` is that of the worst
 * number. The first argument of weft_detail_from_key only picks the type. */
#define WEFT_DETAIL_DEFINE_RANK(type, key_type, is_nan, last_rank)                                         \
    WEFT_FUNCTION key_type WEFT_DETAIL_TYPED(weft_detail_rank_of, type)(type value, bool greatest_first) { \
        const key_type key = WEFT_DETAIL_NAMED(weft_detail_key, type)(value);                              \
        return (greatest_first ? ~key : key) | ((key_type)0 - (key_type)(is_nan));                         \
    }                                                                                                      \
    WEFT_FUNCTION key_type WEFT_DETAIL_TYPED(weft_detail_last_rank, type)(type like) {                     \
        (void)like;                                                                                        \
        return last_rank;                                                                                  \
    }

#define WEFT_DETAIL_DEFINE_INTEGER_KEY(type, key_type, bias)                                    \
    WEFT_FUNCTION key_type WEFT_DETAIL_TYPED(weft_detail_key, type)(type value) {               \
        return (key_type)value ^ (bias);                                                        \
    }                                                                                           \
    WEFT_FUNCTION type WEFT_DETAIL_TYPED(weft_detail_from_key, type)(type like, key_type key) { \
        (void)like;                                                                             \
        return (type)(key ^ (bias));                                                            \
    }                                                                                           \
    WEFT_FUNCTION type WEFT_DETAIL_TYPED(weft_detail_add, type)(type left, type right) {        \
        return (type)((key_type)left + (key_type)right);                                        \
    }                                                                                           \
    WEFT_DETAIL_DEFINE_RANK(type, key_type, false, ~(key_type)0)

#define WEFT_DETAIL_DEFINE_FLOATING_KEY(type, key_type, infinity_key)                           \
    WEFT_FUNCTION key_type WEFT_DETAIL_TYPED(weft_detail_key, type)(type value) {               \
        const union {                                                                           \
            type value;                                                                         \
            key_type bits;                                                                      \
        } number = {value};                                                                     \
        const key_type sign = WEFT_DETAIL_TOP_BIT(key_type);                                    \
        return number.bits ^ (((key_type)0 - number.bits / sign) | sign);                       \
    }                                                                                           \
    WEFT_FUNCTION type WEFT_DETAIL_TYPED(weft_detail_from_key, type)(type like, key_type key) { \
        const key_type sign = WEFT_DETAIL_TOP_BIT(key_type);                                    \
        const union {                                                                           \
            key_type bits;                                                                      \
            type value;                                                                         \
        } number = {key & sign ? key ^ sign : ~key};                                            \
        (void)like;                                                                             \
        return number.value;                                                                    \
    }                                                                                           \
    WEFT_FUNCTION type WEFT_DETAIL_TYPED(weft_detail_add, type)(type left, type right) {        \
        return left + right;                                                                    \
    }                                                                                           \
    WEFT_DETAIL_DEFINE_RANK(type, key_type, (key > (infinity_key)) | (~key > (infinity_key)), infinity_key)

WEFT_DETAIL_DEFINE_INTEGER_KEY(int32_t, uint32_t, WEFT_DETAIL_TOP_BIT(uint32_t))
WEFT_DETAIL_DEFINE_INTEGER_KEY(uint32_t, uint32_t, 0U)
WEFT_DETAIL_DEFINE_INTEGER_KEY(int64_t, uint64_t, WEFT_DETAIL_TOP_BIT(uint64_t))
WEFT_DETAIL_DEFINE_INTEGER_KEY(uint64_t, uint64_t, 0U)
WEFT_DETAIL_DEFINE_FLOATING_KEY(float, uint32_t, 0xff800000U)
WEFT_DETAIL_IF_DOUBLE
WEFT_DETAIL_DEFINE_FLOATING_KEY(double, uint64_t, 0xfff0000000000000UL)
WEFT_DETAIL_END_IF

#define WEFT_DETAIL_KEY(value) WEFT_DETAIL_PICK(weft_detail_key, value)(value)
#define WEFT_DETAIL_ADD(left, right) WEFT_DETAIL_PICK(weft_detail_add, left)(left, right)

/* The sums that a floating-point WEFT_BLOCK_SUM keeps apart, on every target. */
enum { WEFT_DETAIL_PARTIAL_SUMS = WEFT_WARP_LANES };

/* Opens a collective over an expression: declares its index, its end and the types weft_number_ and
 * weft_key_, which the three macros below use. */
#define WEFT_DETAIL_OPEN_COLLECTIVE(block, i, count, value)                                 \
    const int32_t weft_end_ = (int32_t)(count);                                             \
    int32_t i = 0;                                                                          \
    typedef __typeof__((value) + 0) weft_number_;                                           \
    typedef __typeof__(WEFT_DETAIL_KEY((weft_number_)0)) weft_key_ __attribute__((unused)); \
    weft_barrier(block)

#define WEFT_DETAIL_RANK_OF(value, greatest_first) \
    WEFT_DETAIL_PICK(weft_detail_rank_of, (weft_number_)0)((weft_number_)(value), greatest_first)
#define WEFT_DETAIL_LAST_RANK() WEFT_DETAIL_PICK(weft_detail_last_rank, (weft_number_)0)((weft_number_)0)
#define WEFT_DETAIL_FROM_RANK(rank, greatest_first)         \
    WEFT_DETAIL_PICK(weft_detail_from_key, (weft_number_)0) \
    ((weft_number_)0, (greatest_first) ? ~(rank) : (rank))

#endif
