/*
 * Appending a group of up to 16 entries to a list, in each instruction set. Nothing else in the list is
 * written. Vector types and builtins stand in for <immintrin.h>, which alone takes longer to compile than
 * most kernels. Lanes that are not stored may pass INT32_MAX, so the sums are unsigned.
 *
 *   weft_detail_nonzero      gives a bit for each value of a group that is not 0
 *   weft_detail_put_marked   appends start + k for each bit k of `mask`
 *   weft_detail_put_range    appends `length` numbers from `start` to `items`, and `owner` to `owners`
 *   weft_detail_pack         appends values[k] for each bit k of `mask`; it alone may write a whole group
 */
#ifndef WEFT_DETAIL_CPU_GROUPS_H
#define WEFT_DETAIL_CPU_GROUPS_H

enum { WEFT_DETAIL_GROUP = 16 };

#if defined(__AVX512F__) && defined(__AVX512DQ__)
#include "avx512/groups.h"
#elif defined(__AVX2__)
#include "avx2/groups.h"
#elif defined(__aarch64__) && defined(__ARM_NEON)
#include "neon/groups.h"
#else
#include "baseline/groups.h"
#endif

#ifndef __AVX2__
WEFT_FUNCTION void weft_detail_pack(int32_t *list, uint32_t mask, const int32_t *values) {
    _Pragma("GCC unroll 16") for (int k = 0; k < WEFT_DETAIL_GROUP; k++) {
        __builtin_memcpy(list, &values[k], sizeof *list);
        list += mask >> k & 1;
    }
}
#endif

#endif
