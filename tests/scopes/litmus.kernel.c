#include "litmus.h"

#include <weft/kernel.h>

/* A side idles for up to this many polls before a bout, so that the two meet at every offset. */
enum { MOST_IDLE_POLLS = WEFT_TUNE(256, 3), WARP = 32 };

WEFT_FUNCTION uint32_t idle_polls(uint32_t bout, uint32_t side) {
    return (bout * (side ? 0x9e3779b9U : 0x85ebca6bU) >> 16) % MOST_IDLE_POLLS;
}

#define DEFINE_BOUTS(name, scope)                                                                           \
    WEFT_FUNCTION uint32_t send_##name(WEFT_GLOBAL uint32_t *data, WEFT_GLOBAL uint32_t *flag,              \
                                       int32_t means) {                                                     \
        *data = 1;                                                                                          \
        if (means == BY_FENCES)                                                                             \
            weft_fence(scope, WEFT_RELEASE);                                                                \
        if (means == BY_ORDERS)                                                                             \
            weft_atomic_store(flag, 1, scope, WEFT_RELEASE);                                                \
        else                                                                                                \
            weft_atomic_store(flag, 1, scope, WEFT_RELAXED);                                                \
        return READ_ONE;                                                                                    \
    }                                                                                                       \
    WEFT_FUNCTION uint32_t receive_##name(WEFT_GLOBAL const uint32_t *data,                                 \
                                          WEFT_GLOBAL const uint32_t *flag, int32_t means) {                \
        if (!(means == BY_ORDERS ? weft_atomic_load(flag, scope, WEFT_ACQUIRE)                              \
                                 : weft_atomic_load(flag, scope, WEFT_RELAXED)))                            \
            return READ_ZERO;                                                                               \
        if (means == BY_FENCES)                                                                             \
            weft_fence(scope, WEFT_ACQUIRE);                                                                \
        return *data ? READ_ONE : READ_FLAG_WITHOUT_DATA;                                                   \
    }                                                                                                       \
    WEFT_FUNCTION uint32_t store_and_load_##name(WEFT_GLOBAL uint32_t *own,                                 \
                                                 WEFT_GLOBAL const uint32_t *other, int32_t means) {        \
        if (means == TOO_NARROW) {                                                                          \
            weft_atomic_store(own, 1, WEFT_BLOCK, WEFT_SEQ_CST);                                            \
            return READ_ZERO + weft_atomic_load(other, WEFT_BLOCK, WEFT_SEQ_CST);                           \
        }                                                                                                   \
        if (means == BY_ORDERS) {                                                                           \
            weft_atomic_store(own, 1, scope, WEFT_SEQ_CST);                                                 \
            return READ_ZERO + weft_atomic_load(other, scope, WEFT_SEQ_CST);                                \
        }                                                                                                   \
        weft_atomic_store(own, 1, scope, WEFT_RELAXED);                                                     \
        if (means == BY_FENCES)                                                                             \
            weft_fence(scope, WEFT_SEQ_CST);                                                                \
        return READ_ZERO + weft_atomic_load(other, scope, WEFT_RELAXED);                                    \
    }                                                                                                       \
    /* Whether the other side is at this bout too. The wait is bounded, since it may not be running at all. \
     */                                                                                                     \
    WEFT_FUNCTION bool meet_##name(WEFT_GLOBAL arena *ring, uint32_t side, uint32_t bout,                   \
                                   uint32_t *patience) {                                                    \
        uint32_t theirs = 0;                                                                                \
        weft_atomic_store(ring->progress[side], bout + 1, scope, WEFT_RELAXED);                             \
        for (; *patience > 0 && theirs <= bout; --*patience)                                                \
            theirs = weft_atomic_load(ring->progress[1 - side], scope, WEFT_RELAXED);                       \
        for (uint32_t idle = idle_polls(bout, side); idle > 0; idle--)                                      \
            *patience += weft_atomic_load(&ring->progress[side][WORDS_APART / 2], scope, WEFT_RELAXED);     \
        return theirs - bout == 1 || theirs - bout == 2;                                                    \
    }                                                                                                       \
    WEFT_FUNCTION void fight_##name(litmus_arguments arg, uint32_t side) {                                  \
        WEFT_GLOBAL arena *ring = arg.ring;                                                                 \
        uint32_t in_step = 0, patience = arg.patience;                                                      \
        for (uint32_t bout = 0; bout < arg.bouts; bout++) {                                                 \
            WEFT_GLOBAL uint32_t *own = &ring->words[side][bout], *other = &ring->words[1 - side][bout];    \
            in_step += meet_##name(ring, side, bout, &patience);                                            \
            if (arg.pattern == STORE_BUFFERING)                                                             \
                ring->outcomes[side][bout] = store_and_load_##name(own, other, arg.means);                  \
            else                                                                                            \
                ring->outcomes[side][bout] =                                                                \
                    side == 0 ? send_##name(own, other, arg.means) : receive_##name(other, own, arg.means); \
        }                                                                                                   \
        ring->bouts_in_step[side] = in_step;                                                                \
    }

DEFINE_BOUTS(in_block, WEFT_BLOCK)
DEFINE_BOUTS(in_grid, WEFT_GRID)
DEFINE_BOUTS(in_device, WEFT_DEVICE)
DEFINE_BOUTS(in_system, WEFT_SYSTEM)

WEFT_KERNEL_WITH(litmus, block, arg, 2 * WARP, weft_no_shared, unused) {
    WEFT_LANES(block, lane, 2 * WARP) {
        if (arg.rivals == TWO_LANES && lane % WARP == 0)
            fight_in_block(arg, (uint32_t)lane / WARP);
    }
    WEFT_ONCE(block) {
        if (arg.rivals == TWO_BLOCKS)
            fight_in_grid(arg, (uint32_t)weft_block_index(block));
        else if (arg.rivals == TWO_LAUNCHES)
            fight_in_device(arg, arg.side);
        else if (arg.rivals == DEVICE_AND_HOST)
            fight_in_system(arg, arg.side);
    }
}
