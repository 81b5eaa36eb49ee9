/* The algorithms' kernels for elements of 32 bits. */
#include <weft/kernel.h>

typedef uint32_t word;
typedef int32_t signed_word;
typedef float real;

#define FOR_WORD(name) name##_32
#define real_of weft_float_from_bits
#define word_of weft_float_bits

#include "algorithms/kernels/all.h"
