/* The maths functions of one precision, each file after those that it builds on. See precisions.h. */

/* clang-format off */
#include "parts.h"
#include "pairs.h"
#include WEFT_BY_PRECISION("polynomials_float.h", "polynomials_double.h")
#include "logarithm.h"
#include "exponential.h"
#include "hyperbolic.h"
#include "roots.h"
#include "angle.h"
#include WEFT_BY_PRECISION("large_angle_float.h", "large_angle_double.h")
#include "trigonometric.h"
#include "conversions.h"
/* clang-format on */
