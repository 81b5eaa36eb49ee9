/*
 * The weft_argument_type of each kind of argument. Only a kernel's descriptor has them. Whatever defines the
 * views NAME and NAME_const also defines the constants NAME_weft_type and NAME_const_weft_type.
 */
#ifndef WEFT_DETAIL_ARGUMENT_TYPES_H
#define WEFT_DETAIL_ARGUMENT_TYPES_H

#include "image.h"

#ifdef WEFT_TARGET_DESCRIPTOR

#include "numbers.h"

/* WEFT_DETAIL_NUMBER for a type that may have qualifiers. They are added, since C has no way to take them off
 * an array. */
#define WEFT_DETAIL_ASSOCIATE_QUALIFIED(type, kind)                  \
    const volatile type * : WEFT_NUMBER_##kind * 256 + sizeof(type), \
        const volatile type(*)[] : WEFT_NUMBER_##kind * 256 + sizeof(type),
#define WEFT_DETAIL_QUALIFIED_NUMBER(type) \
    _Generic((type const volatile *)0, WEFT_DETAIL_NUMBERS(WEFT_DETAIL_ASSOCIATE_QUALIFIED) default : 0)
#define WEFT_DETAIL_IS_CONST(type) _Generic((type *)0, type const * : 1, default : 0)

#define WEFT_DETAIL_SIZE_OF(type) .size = sizeof(type), .alignment = __alignof__(type)

/* A pointer may be to an incomplete type, so its size is only asked for in text that a module compiles. */
#ifdef WEFT_DETAIL_MEASURE_POINTEES
#define WEFT_DETAIL_POINTEE_SIZE(type) WEFT_DETAIL_SIZE_OF(type)
#else
#define WEFT_DETAIL_POINTEE_SIZE(type) .size = 0
#endif

#define WEFT_DETAIL_VALUE_TYPE(type, name) \
    {WEFT_DETAIL_SIZE_OF(type), .number = WEFT_DETAIL_QUALIFIED_NUMBER(type)},
#define WEFT_DETAIL_POINTER_TYPE(type, name)                                       \
    {WEFT_DETAIL_POINTEE_SIZE(type), .number = WEFT_DETAIL_QUALIFIED_NUMBER(type), \
     .is_const = WEFT_DETAIL_IS_CONST(type)},
#define WEFT_DETAIL_VIEW_TYPE(view, name) view##_weft_type,

/* A module finds a file's schemas by the weak symbol, as it finds its kernels by theirs. */
#define WEFT_DETAIL_TABLE_TYPES(name)                                                   \
    __attribute__((weak)) const weft_schema *const name##_weft_schema = &name##_schema; \
    static const weft_argument_type name##_weft_type = {.schema = &name##_schema};      \
    static const weft_argument_type name##_const_weft_type = {.is_const = 1, .schema = &name##_schema};

#define WEFT_DETAIL_ARRAY_TYPES(name, type, dimensions, contiguous)                                \
    static const weft_argument_type name##_weft_type = {                                           \
        WEFT_DETAIL_SIZE_OF(type), WEFT_DETAIL_QUALIFIED_NUMBER(type), 0, dimensions, contiguous}; \
    static const weft_argument_type name##_const_weft_type = {                                     \
        WEFT_DETAIL_SIZE_OF(type), WEFT_DETAIL_QUALIFIED_NUMBER(type), 1, dimensions, contiguous};

#else

#define WEFT_DETAIL_TABLE_TYPES(name)
#define WEFT_DETAIL_ARRAY_TYPES(name, type, dimensions, contiguous)

#endif
#endif
