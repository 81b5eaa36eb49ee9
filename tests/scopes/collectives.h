#ifndef WEFT_TESTS_SCOPES_COLLECTIVES_H
#define WEFT_TESTS_SCOPES_COLLECTIVES_H

#include <weft/launch.h>

enum { MOST_VALUES = 1100, TOP_COUNT = 5, WITNESSES = 96 };

/* A block puts `count` values through every collective. Each of several lanes notes what it was told. */
#define DECLARE_TRIAL(type)                                                                          \
    typedef struct answers_##type {                                                                  \
        type sum, least, greatest, exclusive_total, inclusive_total;                                 \
        int32_t any, all, top_count;                                                                 \
    } answers_##type;                                                                                \
    typedef struct trial_##type {                                                                    \
        type values[MOST_VALUES], exclusive[MOST_VALUES], inclusive[MOST_VALUES], keys[MOST_VALUES]; \
        answers_##type told[WITNESSES];                                                              \
        int32_t payloads[MOST_VALUES], top[TOP_COUNT + 1], count;                                    \
    } trial_##type

DECLARE_TRIAL(int32_t);
DECLARE_TRIAL(uint32_t);
DECLARE_TRIAL(int64_t);
DECLARE_TRIAL(uint64_t);
DECLARE_TRIAL(float);
DECLARE_TRIAL(double);

/* One warp and several take different paths on a GPU, and so do 32 and 64 bits, and integers and floats. */
#define EACH_TRIAL_KERNEL(X) \
    X(int32_t, 32) X(uint32_t, 96) X(int64_t, 32) X(uint64_t, 256) X(float, 32) X(float, 1024) X(double, 64)

#define TRIAL(VALUE, POINTER, VIEW) POINTER(void, trials)
#define DECLARE_TRIAL_KERNEL(type, lanes) WEFT_DECLARE_KERNEL(try_##type##_##lanes, TRIAL);
EACH_TRIAL_KERNEL(DECLARE_TRIAL_KERNEL)

#endif
