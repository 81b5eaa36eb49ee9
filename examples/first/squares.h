#include <weft/launch.h>

#define SQUARES(VALUE, POINTER, VIEW) \
    POINTER(float, results)           \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(squares, SQUARES);
