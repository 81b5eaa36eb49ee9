#include "mistakes.h"

#include <weft/kernel.h>

WEFT_KERNEL(count_items, block, arg) {
    WEFT_ONCE(block)
        *arg.count = weft_rows(arg.items);
}
