#include <weft/kernel.h>

enum { PLAYERS = 100, WINNERS = 3 };

typedef struct contest {
    float scores[PLAYERS];
    float mean;
    int32_t winners[WINNERS];
    int32_t above_mean[PLAYERS], above_mean_count;
} contest;

WEFT_FUNCTION float mean_of(weft_block block, WEFT_GLOBAL const float *values, int32_t count) {
    return WEFT_BLOCK_SUM(block, i, count, values[i]) / (float)count;
}

/* A block of 32 lanes for each contest. */
WEFT_DEFINE_KERNEL_WITH(judge, block, arg, 32, weft_no_shared, unused, POINTER(contest, contests),
                        VALUE(uint64_t, count)) {
    WEFT_BLOCKS(block, number, arg.count) {
        WEFT_GLOBAL contest *own = &arg.contests[number];
        const float mean = mean_of(block, own->scores, PLAYERS);
        int32_t above_mean_count = 0;
        WEFT_COMPACT(block, i, 0, PLAYERS, own->scores[i] > mean, own->above_mean, PLAYERS, above_mean_count);
        WEFT_BLOCK_TOP(block, i, PLAYERS, own->scores[i], WINNERS, own->winners);
        WEFT_ONCE(block) {
            own->mean = mean;
            own->above_mean_count = above_mean_count;
        }
    }
}
