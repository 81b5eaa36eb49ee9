/* The kernels that work within each row, for elements of 32 bits. */
#define WORD_BITS 32
#include "algorithms/rows/kernels/all.h"
