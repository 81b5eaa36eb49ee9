#include <weft/launch.h>

#define PARABOLA(VALUE, POINTER, VIEW) \
    POINTER(int32_t, heights)          \
    VALUE(uint64_t, count)             \
    VALUE(int32_t, centre)
WEFT_DECLARE_KERNEL(parabola, PARABOLA);
