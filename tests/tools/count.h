#ifndef WEFT_TESTS_TOOLS_COUNT_H
#define WEFT_TESTS_TOOLS_COUNT_H

#include <weft/launch.h>

/* Adds the number of blocks to `total`. */
#define COUNT_BLOCKS(VALUE, POINTER, VIEW) POINTER(uint32_t, total)
WEFT_DECLARE_KERNEL(count_blocks, COUNT_BLOCKS);

#endif
