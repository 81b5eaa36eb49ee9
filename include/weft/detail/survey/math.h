/*
 * Stands in for <math.h> while `weft cc` surveys a kernel file, to warn of the functions whose results each
 * device rounds in its own way. `weft cc` rewords the warning.
 */
#pragma GCC system_header
#include_next <math.h>

#define WEFT_DETAIL_INEXACT(name)                                             \
    extern __typeof__(name) name __attribute__((deprecated("weft-inexact"))); \
    extern __typeof__(name##f) name##f __attribute__((deprecated("weft-inexact")));

/* clang-format off */
WEFT_DETAIL_INEXACT(sin) WEFT_DETAIL_INEXACT(cos) WEFT_DETAIL_INEXACT(tan) WEFT_DETAIL_INEXACT(asin)
WEFT_DETAIL_INEXACT(acos) WEFT_DETAIL_INEXACT(atan) WEFT_DETAIL_INEXACT(atan2) WEFT_DETAIL_INEXACT(sinh)
WEFT_DETAIL_INEXACT(cosh) WEFT_DETAIL_INEXACT(tanh) WEFT_DETAIL_INEXACT(asinh) WEFT_DETAIL_INEXACT(acosh)
WEFT_DETAIL_INEXACT(atanh) WEFT_DETAIL_INEXACT(exp) WEFT_DETAIL_INEXACT(exp2) WEFT_DETAIL_INEXACT(expm1)
WEFT_DETAIL_INEXACT(log) WEFT_DETAIL_INEXACT(log2) WEFT_DETAIL_INEXACT(log10) WEFT_DETAIL_INEXACT(log1p)
WEFT_DETAIL_INEXACT(pow) WEFT_DETAIL_INEXACT(cbrt) WEFT_DETAIL_INEXACT(hypot) WEFT_DETAIL_INEXACT(erf)
WEFT_DETAIL_INEXACT(erfc) WEFT_DETAIL_INEXACT(tgamma) WEFT_DETAIL_INEXACT(lgamma)
