/* The algorithms' kernels for elements of 64 bits. */
#define WORD_BITS 64
#include "algorithms/kernels/all.h"
