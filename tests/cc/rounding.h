#ifndef WEFT_TESTS_CC_ROUNDING_H
#define WEFT_TESTS_CC_ROUNDING_H

#include <weft/launch.h>

typedef struct operation {
    float a, b, c;
    float multiply_add, quotient;
    uint32_t text_bytes;
} operation;

#define OPERATE(VALUE, POINTER, VIEW) \
    POINTER(operation, operations)    \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(operate, OPERATE);
WEFT_DECLARE_KERNEL(operate_fast, OPERATE);

#endif
