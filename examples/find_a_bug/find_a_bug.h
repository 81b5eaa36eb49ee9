#ifndef FIND_A_BUG_H
#define FIND_A_BUG_H

#include <weft/launch.h>

#define COUNT_ODD(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, total)            \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(count_odd, COUNT_ODD);
WEFT_DECLARE_KERNEL(count_odd_wrongly, COUNT_ODD);

#endif
