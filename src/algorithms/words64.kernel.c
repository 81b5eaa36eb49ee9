/* The algorithms' kernels for elements of 64 bits. */
#include <weft/kernel.h>

typedef uint64_t word;
typedef int64_t signed_word;
typedef double real;

#define FOR_WORD(name) name##_64
#define real_of weft_double_from_bits
#define word_of weft_double_bits

#include "algorithms/kernels/all.h"
