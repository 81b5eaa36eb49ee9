/* The polynomials for float. Do not edit: scripts/fit_maths.py writes this. */

/* sin(r) = r + r^3 p(r^2) */
WEFT_FUNCTION float weft_math_sin_polynomial_float(float x) {
    float sum = -0.000195071858F;
    sum = weft_math_fused_float(sum, x, 0.00833210349F);
    sum = weft_math_fused_float(sum, x, -0.166666538F);
    return sum;
}

/* cos(r) = 1 + r^2 p(r^2) */
WEFT_FUNCTION float weft_math_cos_polynomial_float(float x) {
    float sum = 2.44306648e-05F;
    sum = weft_math_fused_float(sum, x, -0.00138873013F);
    sum = weft_math_fused_float(sum, x, 0.0416666456F);
    sum = weft_math_fused_float(sum, x, -0.5F);
    return sum;
}

/* tan(r) = r + r^3 p(r^2) */
WEFT_FUNCTION float weft_math_tan_polynomial_float(float x) {
    float sum = 0.00453522708F;
    sum = weft_math_fused_float(sum, x, -0.000235181273F);
    sum = weft_math_fused_float(sum, x, 0.0110944966F);
    sum = weft_math_fused_float(sum, x, 0.0211810935F);
    sum = weft_math_fused_float(sum, x, 0.0540798381F);
    sum = weft_math_fused_float(sum, x, 0.133324832F);
    sum = weft_math_fused_float(sum, x, 0.333333552F);
    return sum;
}

/* atan(r) = r + r^3 p(r^2) */
WEFT_FUNCTION float weft_math_atan_polynomial_float(float x) {
    float sum = -0.00182580296F;
    sum = weft_math_fused_float(sum, x, 0.011057849F);
    sum = weft_math_fused_float(sum, x, -0.0314427726F);
    sum = weft_math_fused_float(sum, x, 0.0582207516F);
    sum = weft_math_fused_float(sum, x, -0.0841859058F);
    sum = weft_math_fused_float(sum, x, 0.1095725F);
    sum = weft_math_fused_float(sum, x, -0.142651752F);
    sum = weft_math_fused_float(sum, x, 0.199986309F);
    sum = weft_math_fused_float(sum, x, -0.333333015F);
    return sum;
}

/* asin(r) = r + r^3 p(r^2) */
WEFT_FUNCTION float weft_math_asin_polynomial_float(float x) {
    float sum = 0.0422105119F;
    sum = weft_math_fused_float(sum, x, 0.0241528153F);
    sum = weft_math_fused_float(sum, x, 0.0454759113F);
    sum = weft_math_fused_float(sum, x, 0.0749525279F);
    sum = weft_math_fused_float(sum, x, 0.166667536F);
    return sum;
}

/* exp(x) = 1 + x + x^2 p(x) */
WEFT_FUNCTION float weft_math_exp_polynomial_float(float x) {
    float sum = 0.00138195115F;
    sum = weft_math_fused_float(sum, x, 0.0083686905F);
    sum = weft_math_fused_float(sum, x, 0.041668281F);
    sum = weft_math_fused_float(sum, x, 0.166665211F);
    sum = weft_math_fused_float(sum, x, 0.49999994F);
    return sum;
}

/* exp(x) - 1 = x + x^2 / 2 + x^3 p(x) */
WEFT_FUNCTION float weft_math_expm1_polynomial_float(float x) {
    float sum = 0.000199442686F;
    sum = weft_math_fused_float(sum, x, 0.00139326905F);
    sum = weft_math_fused_float(sum, x, 0.00833320804F);
    sum = weft_math_fused_float(sum, x, 0.0416664891F);
    sum = weft_math_fused_float(sum, x, 0.166666672F);
    return sum;
}

/* log(1 + x) = x + x^2 p(x) */
WEFT_FUNCTION float weft_math_log_polynomial_float(float x) {
    float sum = -0.131921172F;
    sum = weft_math_fused_float(sum, x, 0.139617473F);
    sum = weft_math_fused_float(sum, x, -0.121150173F);
    sum = weft_math_fused_float(sum, x, 0.140110761F);
    sum = weft_math_fused_float(sum, x, -0.166854739F);
    sum = weft_math_fused_float(sum, x, 0.200100332F);
    sum = weft_math_fused_float(sum, x, -0.249996886F);
    sum = weft_math_fused_float(sum, x, 0.333332241F);
    sum = weft_math_fused_float(sum, x, -0.5F);
    return sum;
}

/* 2 atanh(q) = 2 q + 2 q^3 / 3 + q^5 p(q^2) */
WEFT_FUNCTION float weft_math_atanh_polynomial_float(float x) {
    float sum = 0.234201476F;
    sum = weft_math_fused_float(sum, x, 0.285470784F);
    sum = weft_math_fused_float(sum, x, 0.400001526F);
    return sum;
}

/* A first guess at 1 / cbrt(x), for x from 1 to 2 */
WEFT_FUNCTION float weft_math_cbrt_polynomial_float(float x) {
    float sum = -0.0499356277F;
    sum = weft_math_fused_float(sum, x, 0.317751348F);
    sum = weft_math_fused_float(sum, x, -0.809951842F);
    sum = weft_math_fused_float(sum, x, 1.54188299F);
    return sum;
}

/* erf(r) = r + r p(r^2), for r up to 1 */
WEFT_FUNCTION float weft_math_erf_polynomial_float(float x) {
    float sum = 7.80690316e-05F;
    sum = weft_math_fused_float(sum, x, -0.00079978531F);
    sum = weft_math_fused_float(sum, x, 0.0051871622F);
    sum = weft_math_fused_float(sum, x, -0.0268533472F);
    sum = weft_math_fused_float(sum, x, 0.112835787F);
    sum = weft_math_fused_float(sum, x, -0.37612626F);
    sum = weft_math_fused_float(sum, x, 0.128379166F);
    return sum;
}

/* log(erfc(1 + x)), for x from 0 to 3 */
WEFT_FUNCTION float weft_math_erfc_polynomial_float(float x) {
    float sum = 2.79208507e-05F;
    sum = weft_math_fused_float(sum, x, -2.40005302e-05F);
    sum = weft_math_fused_float(sum, x, -0.0013133185F);
    sum = weft_math_fused_float(sum, x, 0.00934449397F);
    sum = weft_math_fused_float(sum, x, -0.0412325896F);
    sum = weft_math_fused_float(sum, x, -0.843174994F);
    sum = weft_math_fused_float(sum, x, -2.63896275F);
    sum = weft_math_fused_float(sum, x, -1.84960556F);
    return sum;
}
