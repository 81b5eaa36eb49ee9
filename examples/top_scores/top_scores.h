#ifndef TOP_SCORES_H
#define TOP_SCORES_H

#include <weft/launch.h>

enum { PLAYERS = 100, WINNERS = 3 };

typedef struct contest {
    float scores[PLAYERS];
    float mean;
    int32_t winners[WINNERS];
    int32_t above_mean[PLAYERS], above_mean_count;
} contest;

#define JUDGE(VALUE, POINTER, VIEW) \
    POINTER(contest, contests)      \
    VALUE(uint64_t, count)
WEFT_DECLARE_KERNEL(judge, JUDGE);

#endif
