/* The choice of a function by type, through clang's overloads. */
#ifndef WEFT_DETAIL_OPENCL_OVERLOADS_H
#define WEFT_DETAIL_OPENCL_OVERLOADS_H

#define WEFT_DETAIL_TYPED(function, type) __attribute__((overloadable)) function
#define WEFT_DETAIL_NAMED(function, type) function
#define WEFT_DETAIL_PICK(function, value) function
#define WEFT_DETAIL_PICK_UNSIGNED WEFT_DETAIL_PICK

/* One of two expressions, which may differ in type, by a constant. */
#define WEFT_DETAIL_CHOOSE __builtin_choose_expr

/* The type of an expression, without its qualifiers and its address space. */
#define WEFT_DETAIL_TYPE_OF_VALUE(value) __typeof__(((void)0, (value)))

#endif
