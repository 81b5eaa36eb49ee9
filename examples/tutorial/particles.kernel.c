#include "particles.h"

#include <weft/kernel.h>

WEFT_FUNCTION float length_of(float x, float y) {
    return weft_sqrt(x * x + y * y);
}

WEFT_KERNEL(keep_fast, block, arg) {
    WEFT_FOR(block, i, weft_rows(arg.every)) {
        const float vx = weft_at(arg.every, vx, i), vy = weft_at(arg.every, vy, i);
        const float speed = length_of(vx, vy);
        if (speed < arg.least_speed)
            continue;
        weft_atomic_max(&weft_scalar(arg.fast, top_speed), speed, WEFT_GRID, WEFT_RELAXED);
        const weft_index row = weft_append(arg.fast);
        if (weft_fits(arg.fast, row)) {
            weft_at(arg.fast, vx, row) = vx;
            weft_at(arg.fast, vy, row) = vy;
        }
    }
}
