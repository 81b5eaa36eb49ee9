/* Two sides run the same few instructions against each other, on fresh addresses each time. */
#ifndef WEFT_TESTS_SCOPES_LITMUS_H
#define WEFT_TESTS_SCOPES_LITMUS_H

#include <weft/launch.h>

enum { MOST_BOUTS = 20000, WORDS_APART = 64 };

/*
 * Message passing: side 0 writes data and then a flag; side 1 reads the flag and then the data.
 * Store buffering: each side writes its own word and then reads the other's.
 */
enum pattern { MESSAGE_PASSING, STORE_BUFFERING };

/* Where the ordering comes from. The last two are controls: no ordering, and that of block scope. */
enum means { BY_FENCES, BY_ORDERS, UNORDERED, TOO_NARROW };

/* Who the sides are. Each is run at the narrowest scope that covers both. */
enum rivals { TWO_LANES, TWO_BLOCKS, TWO_LAUNCHES, DEVICE_AND_HOST };

enum outcome { READ_ZERO = 1, READ_ONE, READ_FLAG_WITHOUT_DATA };

typedef struct arena {
    uint32_t words[2][MOST_BOUTS];
    uint32_t progress[2][WORDS_APART];
    uint32_t outcomes[2][MOST_BOUTS];
    uint32_t bouts_in_step[2];
} arena;

/* After `patience` polls in all, a side no longer waits for the other. */
/* clang-format off */
#define LITMUS(VALUE, POINTER, VIEW)                                                           \
    POINTER(arena, ring) VALUE(int32_t, pattern) VALUE(int32_t, means) VALUE(int32_t, rivals) \
    VALUE(uint32_t, side) VALUE(uint32_t, bouts) VALUE(uint32_t, patience)
/* clang-format on */
WEFT_DECLARE_KERNEL(litmus, LITMUS);

#endif
