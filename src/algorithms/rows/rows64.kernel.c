/* The kernels that work within each row, for elements of 64 bits. */
#define WORD_BITS 64
#include "algorithms/rows/kernels/all.h"
