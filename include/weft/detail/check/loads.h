/* The check device loads as a CPU does, and reports an address on which a GPU would fault. */
#ifndef WEFT_DETAIL_CHECK_LOADS_H
#define WEFT_DETAIL_CHECK_LOADS_H

WEFT_FUNCTION void *weft_detail_aligned_to_16(const void *pointer, const char *where) {
    if ((uintptr_t)pointer % 16 != 0)
        weft_detail_check_report_alignment(pointer, 16, where);
    return (void *)pointer;
}

#define WEFT_DETAIL_ALIGNED_TO_16(pointer) \
    ((__typeof__(&*(pointer)))weft_detail_aligned_to_16(pointer, WEFT_DETAIL_HERE))

#include "../cpu/loads.h"

#endif
