/*
 * WEFT_DETAIL_NUMBER(type) is a constant: 256 times the weft_number_kind of a type, or of an array's
 * elements, plus the size of one such number. It is 0 for any other type.
 */
#ifndef WEFT_DETAIL_NUMBERS_H
#define WEFT_DETAIL_NUMBERS_H

#include "../layout.h"
#include "target.h"

/* clang-format off */
#define WEFT_DETAIL_NUMBERS(EACH) \
    EACH(signed char, SIGNED) EACH(short, SIGNED) EACH(int, SIGNED) EACH(long, SIGNED) EACH(long long, SIGNED) \
    EACH(unsigned char, UNSIGNED) EACH(unsigned short, UNSIGNED) EACH(unsigned, UNSIGNED) \
    EACH(unsigned long, UNSIGNED) EACH(unsigned long long, UNSIGNED) EACH(char, SIGNED) \
    EACH(float, FLOAT) EACH(double, FLOAT) EACH(bool, BOOL)

#ifdef __cplusplus
extern "C++" {
template <typename type> constexpr uint32_t weft_detail_number = WEFT_NUMBER_NONE;
template <typename type> constexpr uint32_t weft_detail_element = weft_detail_number<type>;
template <typename type, size_t length>
constexpr uint32_t weft_detail_element<type[length]> = weft_detail_number<type>;
#define WEFT_DETAIL_SPECIALISE(type, kind) \
    template <> inline constexpr uint32_t weft_detail_number<type> = WEFT_NUMBER_##kind * 256 + sizeof(type);
WEFT_DETAIL_NUMBERS(WEFT_DETAIL_SPECIALISE)
}
#define WEFT_DETAIL_NUMBER(type) weft_detail_element<type>
#else
#define WEFT_DETAIL_ASSOCIATE(type, kind) \
    type *: WEFT_NUMBER_##kind * 256 + sizeof(type), type (*)[]: WEFT_NUMBER_##kind * 256 + sizeof(type),
#define WEFT_DETAIL_NUMBER(type) \
    _Generic((type *)0, WEFT_DETAIL_NUMBERS(WEFT_DETAIL_ASSOCIATE) default: WEFT_NUMBER_NONE)
#endif
/* clang-format on */

#endif
