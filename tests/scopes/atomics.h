#ifndef WEFT_TESTS_SCOPES_ATOMICS_H
#define WEFT_TESTS_SCOPES_ATOMICS_H

#include <weft/launch.h>

/* One cell for each operation. Integers have them all, and floats those before CELL_AND. */
enum cell {
    CELL_ADD,
    CELL_SUBTRACT,
    CELL_MIN,
    CELL_MAX,
    CELL_EXCHANGE,
    CELL_EXCHANGED,
    CELL_COMPARE,
    CELL_STORE,
    CELL_AND,
    CELL_OR,
    CELL_XOR,
    CELL_COUNT
};

/* Every lane applies its value to every cell: in global memory, or in a block's copy of the cells. */
#define CONTEND(type, VALUE, POINTER) \
    POINTER(type, cells)              \
    POINTER(const type, values)       \
    VALUE(int32_t, count)             \
    VALUE(int32_t, in_shared)
#define CONTEND_int32_t(VALUE, POINTER, VIEW) CONTEND(int32_t, VALUE, POINTER)
#define CONTEND_uint32_t(VALUE, POINTER, VIEW) CONTEND(uint32_t, VALUE, POINTER)
#define CONTEND_int64_t(VALUE, POINTER, VIEW) CONTEND(int64_t, VALUE, POINTER)
#define CONTEND_uint64_t(VALUE, POINTER, VIEW) CONTEND(uint64_t, VALUE, POINTER)
#define CONTEND_float(VALUE, POINTER, VIEW) CONTEND(float, VALUE, POINTER)
#define CONTEND_double(VALUE, POINTER, VIEW) CONTEND(double, VALUE, POINTER)
WEFT_DECLARE_KERNEL(contend_int32_t, CONTEND_int32_t);
WEFT_DECLARE_KERNEL(contend_uint32_t, CONTEND_uint32_t);
WEFT_DECLARE_KERNEL(contend_int64_t, CONTEND_int64_t);
WEFT_DECLARE_KERNEL(contend_uint64_t, CONTEND_uint64_t);
WEFT_DECLARE_KERNEL(contend_float, CONTEND_float);
WEFT_DECLARE_KERNEL(contend_double, CONTEND_double);

/* A value meets a start, as a float and as a double. */
typedef struct meeting {
    double wide_value, wide_min, wide_max, wide_old;
    float value, min, max, old;
} meeting;
#define MEET(VALUE, POINTER, VIEW) \
    POINTER(meeting, meetings)     \
    VALUE(int32_t, count)
WEFT_DECLARE_KERNEL(meet, MEET);

#define TAKE_TICKETS(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, counters)            \
    POINTER(uint32_t, taken)               \
    POINTER(const uint32_t, bins)          \
    VALUE(uint32_t, count)
WEFT_DECLARE_KERNEL(take_tickets, TAKE_TICKETS);

enum { TALLY_BLOCKS = 6 };
typedef struct tally {
    uint32_t finished, right_sums, wrong_sums;
    uint32_t parts[TALLY_BLOCKS];
} tally;
#define LAST_BLOCK_SUMS(VALUE, POINTER, VIEW) \
    POINTER(tally, totals)                    \
    VALUE(uint32_t, turn)
WEFT_DECLARE_KERNEL(last_block_sums, LAST_BLOCK_SUMS);

#endif
