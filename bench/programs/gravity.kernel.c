/* N bodies: all pass by in tiles, and each lane keeps its own, and the pull on it, as its state. */
#include "problems.h"

#include <weft/kernel.h>

enum { TILE = 128 };
typedef body tile[TILE];

WEFT_DEFINE_KERNEL_WITH(attract, block, arg, TILE, tile, others, POINTER(body, bodies), POINTER(float, pulls),
                        VALUE(int32_t, count)) {
    const weft_index base = TILE * weft_block_index(block);
    WEFT_LANE_STATE(body, own);
    WEFT_LANE_STATE(float[3], pull);
    WEFT_EACH_LANE(block, lane, own)
        own = arg.bodies[base + lane];
    for (int first = 0; first < arg.count; first += TILE) {
        WEFT_EACH_LANE(block, lane)
            (*others)[lane] = arg.bodies[first + lane];
        weft_barrier(block);
        WEFT_EACH_LANE(block, lane, own, pull) {
            WEFT_UNROLL_BY(WEFT_TUNE(1, 16))
            for (int k = 0; k < TILE; k++) {
                const body other = (*others)[k];
                const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
                const float nearness =
                    weft_rsqrt(weft_fma(dx, dx, weft_fma(dy, dy, weft_fma(dz, dz, SOFTENING))));
                const float strength = other.mass * nearness * nearness * nearness;
                pull[0] = weft_fma(dx, strength, pull[0]), pull[1] = weft_fma(dy, strength, pull[1]),
                pull[2] = weft_fma(dz, strength, pull[2]);
            }
        }
        weft_barrier(block);
    }
    WEFT_EACH_LANE(block, lane, pull)
        for (int axis = 0; axis < 3; axis++)
            arg.pulls[axis * arg.count + base + lane] = pull[axis];
}
