#ifndef WEFT_TESTS_GPU_KERNELS_H
#define WEFT_TESTS_GPU_KERNELS_H

#include <weft/launch.h>

#define ADD(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, values)     \
    VALUE(uint64_t, count)        \
    VALUE(uint32_t, amount)
WEFT_DECLARE_KERNEL(add, ADD);

#define POKE(VALUE, POINTER, VIEW) VALUE(uint64_t, address)
WEFT_DECLARE_KERNEL(poke, POKE);

/* Replaces each of CROWDED_LANES values by the sum of those before it, with all the block-shared memory
 * taken. */
enum { CROWDED_LANES = 1024 };
#define CROWDED_SCAN(VALUE, POINTER, VIEW) POINTER(uint32_t, values)
WEFT_DECLARE_KERNEL(crowded_scan, CROWDED_SCAN);

/* Adds up the numbers below `count`, with other lanes on a GPU than on a CPU. */
#define TUNED_SUM(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, sum)              \
    VALUE(int32_t, count)
WEFT_DECLARE_KERNEL(tuned_sum, TUNED_SUM);

/* Each block writes its coordinates, a byte apart, at its index. */
#define NOTE_PLACES(VALUE, POINTER, VIEW) POINTER(uint32_t, places)
WEFT_DECLARE_KERNEL(note_places, NOTE_PLACES);

/* Uses names that OpenCL C reserves, as arguments too. */
#define RESERVED(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, global)          \
    VALUE(uint32_t, half)              \
    VALUE(uint32_t, length)
WEFT_DECLARE_KERNEL(reserved, RESERVED);

#endif
