#ifndef WEFT_TESTS_SCOPES_ASSERTION_H
#define WEFT_TESTS_SCOPES_ASSERTION_H

#include <weft/launch.h>

#define STAY_BELOW(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, passed)            \
    VALUE(uint64_t, count)               \
    VALUE(uint64_t, limit)
WEFT_DECLARE_KERNEL(stay_below, STAY_BELOW);

#endif
