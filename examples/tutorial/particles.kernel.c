#include <weft/kernel.h>
#include <weft/schema.h>

#define PARTICLES(SCALAR, COLUMN, JAGGED) \
    SCALAR(float, top_speed)              \
    COLUMN(float, vx)                     \
    COLUMN(float, vy)
WEFT_TABLE(particles, PARTICLES, WEFT_SOA);

WEFT_FUNCTION float length_of(float x, float y) {
    return weft_sqrt(x * x + y * y);
}

WEFT_DEFINE_KERNEL(keep_fast, block, arg, VIEW(particles, fast), VIEW(particles_const, every),
                   VALUE(float, least_speed)) {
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
