/* A correctly rounded square root of a float, for a device whose own may be up to 3 ulp off. */
#ifndef WEFT_DETAIL_OPENCL_SQRT_H
#define WEFT_DETAIL_OPENCL_SQRT_H

/*
 * A root is correctly rounded if x lies above its product with the float below it, and not above that with
 * the float above it. An fma gives the signs of those differences exactly, once x is too large for them to
 * underflow.
 */
WEFT_DETAIL_OVERLOAD float weft_detail_sqrt(float x) {
    const bool is_tiny = x < 0x1p-60F;
    const float scaled = is_tiny ? x * 0x1p100F : x;
    float root = sqrt(scaled);
    if (!(x > 0 && x < INFINITY))
        return root;
    for (int step = 0; step < 4; step++) {
        const float below = as_float(as_int(root) - 1), above = as_float(as_int(root) + 1);
        root = fma(-below, root, scaled) <= 0 ? below : fma(-above, root, scaled) > 0 ? above : root;
    }
    return is_tiny ? root * 0x1p-50F : root;
}

/* clang-format off */
WEFT_DETAIL_IF_DOUBLE
WEFT_DETAIL_OVERLOAD double weft_detail_sqrt(double x) {
    return sqrt(x);
}
WEFT_DETAIL_END_IF

WEFT_DETAIL_ON_DEVICE undef sqrt
WEFT_DETAIL_ON_DEVICE define sqrt weft_detail_sqrt
/* clang-format on */

#endif
