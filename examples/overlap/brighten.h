#include <weft/launch.h>

#define BRIGHTEN(VALUE, POINTER, VIEW) \
    POINTER(float, pixels)             \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(brighten, BRIGHTEN);
