#ifndef PARTICLES_H
#define PARTICLES_H

#include <weft/launch.h>
#include <weft/schema.h>

#define PARTICLES(SCALAR, COLUMN, JAGGED) \
    SCALAR(float, top_speed)              \
    COLUMN(float, vx)                     \
    COLUMN(float, vy)
WEFT_TABLE(particles, PARTICLES, WEFT_SOA);

#define KEEP_FAST(VALUE, POINTER, VIEW) \
    VIEW(particles, fast)               \
    VIEW(particles_const, every)        \
    VALUE(float, least_speed)
WEFT_DECLARE_KERNEL(keep_fast, KEEP_FAST);

#endif
