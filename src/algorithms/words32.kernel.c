/* The algorithms' kernels for elements of 32 bits. */
#define WORD_BITS 32
#include "algorithms/kernels/all.h"
