/* The heat equation: arrays, and a loop over the interior of a volume. */
#include <weft/array.h>
#include <weft/kernel.h>

WEFT_ARRAY(field, double, 3, WEFT_CONTIGUOUS);

#define BEFORE(z, y, x) weft_read_only(&weft_element(arg.before, z, y, x))

WEFT_DEFINE_KERNEL(diffuse, block, arg, VIEW(field_const, before), VIEW(field, after)) {
    WEFT_FOR_INTERIOR_3D(block, x, y, z, arg.after.shape[2], arg.after.shape[1], arg.after.shape[0], 1) {
        const double around = BEFORE(z, y, x - 1) + BEFORE(z, y, x + 1) + BEFORE(z, y - 1, x) +
                              BEFORE(z, y + 1, x) + BEFORE(z - 1, y, x) + BEFORE(z + 1, y, x);
        weft_element(arg.after, z, y, x) = weft_fma(0.1, around, 0.4 * BEFORE(z, y, x));
    }
}
