/* The heat equation: arrays, and a loop of three dimensions. */
#include <weft/array.h>
#include <weft/kernel.h>

WEFT_ARRAY(field, double, 3, WEFT_CONTIGUOUS);

#define BEFORE(dz, dy, dx) weft_read_only(&weft_element(arg.before, z + (dz), y + (dy), x + (dx)))

WEFT_DEFINE_KERNEL(diffuse, block, arg, VIEW(field_const, before), VIEW(field, after)) {
    WEFT_FOR_3D(block, x, y, z, arg.after.shape[2] - 2, arg.after.shape[1] - 2, arg.after.shape[0] - 2) {
        const double around = BEFORE(1, 1, 0) + BEFORE(1, 1, 2) + BEFORE(1, 0, 1) + BEFORE(1, 2, 1) +
                              BEFORE(0, 1, 1) + BEFORE(2, 1, 1);
        weft_element(arg.after, z + 1, y + 1, x + 1) = weft_fma(0.1, around, 0.4 * BEFORE(1, 1, 1));
    }
}
