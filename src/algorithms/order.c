/* Turns a type's order, and comparisons in it, into the masks and ranges that kernels apply to bits. */
#include "algorithms/job.h"

static uint64_t all_bits(uint32_t type) {
    return UINT64_MAX >> (64 - 8 * weft_type_bytes(type));
}

weft_order weft_order_of(uint32_t type, bool is_descending) {
    const uint64_t all = all_bits(type), magnitude = all >> 1;
    weft_order order = {.flip = weft_type_is_unsigned(type) ? 0 : magnitude + 1};
    if (is_descending)
        order.flip ^= all;
    if (weft_type_is_real(type)) {
        order.negative_flip = magnitude;
        order.low = ((uint64_t)1 << (type == WEFT_TYPE_FLOAT ? 23 : 52)) - 1; /* the NaNs of one sign */
    }
    order.last_place = all - 2 * order.low;
    return order;
}

static uint64_t place_of(weft_order order, uint64_t all, uint64_t bits) {
    return ((bits ^ order.flip ^ (bits > all >> 1 ? order.negative_flip : 0)) - order.low) & all;
}

weft_order weft_order_where(uint32_t type, uint32_t comparison, uint64_t value, uint32_t *is_inverted) {
    weft_order order = weft_order_of(type, false);
    const uint64_t all = all_bits(type);
    const bool has_two_zeros = weft_type_is_real(type) && (value & all >> 1) == 0;
    const uint64_t first_equal = place_of(order, all, has_two_zeros ? order.flip : value);
    const uint64_t last_equal = first_equal + has_two_zeros;

    uint64_t first = first_equal, last = last_equal;
    bool is_empty = first_equal > order.last_place; /* a NaN */
    if (comparison == WEFT_LESS || comparison == WEFT_LESS_OR_EQUAL)
        first = 0;
    if (comparison == WEFT_GREATER || comparison == WEFT_GREATER_OR_EQUAL)
        last = order.last_place;
    if (comparison == WEFT_LESS) {
        is_empty |= first_equal == 0;
        last = first_equal - 1;
    }
    if (comparison == WEFT_GREATER) {
        is_empty |= last_equal == order.last_place;
        first = last_equal + 1;
    }
    /* No range is empty, so nothing is spelled as the opposite of everything. */
    *is_inverted = (comparison == WEFT_NOT_EQUAL) != is_empty;
    order.low += first;
    order.last_place = is_empty ? all : last - first;
    return order;
}
