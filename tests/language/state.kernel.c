#include <weft/kernel.h>

enum { RING_LANES = 96, ROUNDS = 5, SIDE = 8, DEPTH = 3 };

/* Fields of several widths, and padding. */
typedef struct mixed {
    double sum;
    uint32_t bits;
    uint8_t visits;
} mixed;

/* Its alignment does not tell the width of its fields. */
typedef struct WEFT_ALIGNED(16) interval {
    double low, high;
} interval;

typedef struct ring {
    uint32_t values[RING_LANES];
} ring;

/* A signalling NaN, which must survive being moved as a float. */
#define FIRST_BITS 0x7F800001U

/* In each round a lane takes over its neighbour's bits. Odd lanes leave the second loop early. */
WEFT_DEFINE_KERNEL_WITH(pass_round, block, arg, RING_LANES, ring, shared, POINTER(mixed, results),
                        POINTER(int32_t, counts)) {
    WEFT_LANE_STATE(mixed, own);
    WEFT_LANE_STATE(int16_t, count);
    WEFT_LANE_STATE(interval, added);
    WEFT_LANE_STATE(uint32_t, bits);
    WEFT_EACH_LANE(block, lane, bits)
        bits += FIRST_BITS + (uint32_t)lane;
    for (int round = 0; round < ROUNDS; round++) {
        WEFT_EACH_LANE(block, lane, bits)
            shared->values[lane] = bits;
        weft_barrier(block);
        WEFT_EACH_LANE(block, lane, own, count, bits, added) {
            own.bits = bits = shared->values[(lane + 1) % RING_LANES];
            own.visits++;
            if (lane % 2)
                continue;
            added.low -= lane, added.high += 0.5;
            count++;
        }
        weft_barrier(block);
    }
    const weft_index first = weft_block_index(block) * RING_LANES;
    WEFT_EACH_LANE(block, lane, own, count, added) {
        own.sum += added.high - added.low;
        arg.results[first + lane] = own;
        arg.counts[first + lane] = count;
    }
}

/* Writes by lanes in two dimensions, and reads back by lanes in one. The state is zero again for each item.
 */
WEFT_DEFINE_KERNEL_WITH(number_lanes, block, arg, WEFT_TUNE(32, 64), weft_no_shared, unused,
                        POINTER(float, marks), VALUE(int32_t, items)) {
    WEFT_BLOCKS(block, item, arg.items) {
        WEFT_LANE_STATE(float[DEPTH][2], place);
        WEFT_EACH_LANE_2D(block, x, y, SIDE, place) {
            WEFT_UNROLL
            for (int level = 0; level < DEPTH; level++) {
                place[level][0] += (float)(x + level);
                place[level][1] += (float)y;
            }
        }
        WEFT_EACH_LANE(block, lane, place) {
            if (lane < 32)
                arg.marks[item * 32 + lane] = 100 * place[1][1] + place[lane % DEPTH][0];
        }
    }
}
