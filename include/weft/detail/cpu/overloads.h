/* The choice of a function by type, through names that end in the type. */
#ifndef WEFT_DETAIL_CPU_OVERLOADS_H
#define WEFT_DETAIL_CPU_OVERLOADS_H

#define WEFT_DETAIL_TYPED(function, type) function##_##type
#define WEFT_DETAIL_NAMED WEFT_DETAIL_TYPED
#define WEFT_DETAIL_PICK(function, value)   \
    _Generic((value), int32_t               \
             : function##_int32_t, uint32_t \
             : function##_uint32_t, int64_t \
             : function##_int64_t, uint64_t \
             : function##_uint64_t, float   \
             : function##_float, double     \
             : function##_double)
#define WEFT_DETAIL_PICK_UNSIGNED(function, value) \
    _Generic((value), uint32_t : function##_uint32_t, uint64_t : function##_uint64_t)

/* One of two expressions, which may differ in type, by a constant. */
#define WEFT_DETAIL_CHOOSE __builtin_choose_expr

/* The type of an expression, without its qualifiers and its address space. */
#define WEFT_DETAIL_TYPE_OF_VALUE(value) __typeof__(((void)0, (value)))

#endif
