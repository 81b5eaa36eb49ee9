/* The matrix product: a block makes a tile of it, and each lane keeps 8 by 8 sums as its state. */
#include <weft/kernel.h>

/* A lane's columns come in fours on a GPU, which reads four at once, and singly on a CPU, which reads across
 * lanes. */
enum { TILE = 128, SLICE = 16, TOGETHER = WEFT_TUNE(1, 4) };
#define COLUMN_OF(x, j) ((j) / TOGETHER * 16 * TOGETHER + (x)*TOGETHER + (j) % TOGETHER)
#define UNROLLED(index, count) \
    WEFT_UNROLL                \
    for (int index = 0; index < (count); index++)

typedef struct slices {
    float left[SLICE][TILE + 4], right[SLICE][TILE];
} slices;

WEFT_DEFINE_KERNEL_WITH(multiply, block, arg, 256, slices, shared, POINTER(const float, left),
                        POINTER(const float, right), POINTER(float, out), VALUE(int32_t, size)) {
    const int top = TILE * weft_block_coordinate(block, 1), edge = TILE * weft_block_coordinate(block, 0);
    WEFT_LANE_STATE(float[8][8], sums);
    for (int first = 0; first < arg.size; first += SLICE) {
        WEFT_EACH_LANE(block, lane)
            UNROLLED(half, 2) {
                const int row = lane / 4 + 64 * half, k = lane / 32 + 8 * half;
                float four[4];
                weft_load_16(four, &arg.left[(top + row) * arg.size + first + lane % 4 * 4]);
                UNROLLED(i, 4)
                    shared->left[lane % 4 * 4 + i][row] = four[i];
                weft_load_16(four, &arg.right[(first + k) * arg.size + edge + lane % 32 * 4]);
                weft_store_16(&shared->right[k][lane % 32 * 4], four);
            }
        weft_barrier(block);
        WEFT_EACH_LANE_2D(block, x, y, 16, sums) {
            WEFT_UNROLL_BY(WEFT_TUNE(1, SLICE))
            for (int k = 0; k < SLICE; k++)
                UNROLLED(i, 8)
                    UNROLLED(j, 8)
                        sums[i][j] = weft_fma(shared->left[k][y * 8 + i], shared->right[k][COLUMN_OF(x, j)],
                                              sums[i][j]);
        }
        weft_barrier(block);
    }
    WEFT_EACH_LANE_2D(block, x, y, 16, sums)
        UNROLLED(i, 8)
            UNROLLED(j, 8)
                arg.out[(top + y * 8 + i) * arg.size + edge + COLUMN_OF(x, j)] = sums[i][j];
}
