#include <weft/launch.h>

enum { TILE_WIDTH = 32, TILE_HEIGHT = 16 };

/* One explicit time step on a plate whose surroundings stay at 0. `rate` is the diffusivity times dt over
 * dx^2. */
#define DIFFUSE(VALUE, POINTER, VIEW) \
    POINTER(float, after)             \
    POINTER(const float, before)      \
    VALUE(int32_t, width)             \
    VALUE(int32_t, height)            \
    VALUE(float, rate)
WEFT_DECLARE_KERNEL(diffuse, DIFFUSE);
