/* N bodies. The loop over the bodies that are pulled is the inner one, and is vectorised. */
#include "plain.h"

enum { GROUP = 128 };

static void attract_group(const body *bodies, int32_t count, int32_t first, float *pulls) {
    float x[GROUP], y[GROUP], z[GROUP], pull[3][GROUP] = {{0}};
    for (int i = 0; i < GROUP; i++)
        x[i] = bodies[first + i].x, y[i] = bodies[first + i].y, z[i] = bodies[first + i].z;
    for (int32_t k = 0; k < count; k++) {
        const body other = bodies[k];
        for (int i = 0; i < GROUP; i++) {
            const float dx = other.x - x[i], dy = other.y - y[i], dz = other.z - z[i];
            const float nearness = 1 / sqrtf(fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, SOFTENING))));
            const float strength = other.mass * nearness * nearness * nearness;
            pull[0][i] = fmaf(dx, strength, pull[0][i]);
            pull[1][i] = fmaf(dy, strength, pull[1][i]);
            pull[2][i] = fmaf(dz, strength, pull[2][i]);
        }
    }
    for (int axis = 0; axis < 3; axis++)
        memcpy(pulls + axis * count + first, pull[axis], sizeof pull[axis]);
}

PROGRAM(gravity) {
    const gravity_problem *given = problem;
    TIMED(NULL)
        for (int32_t first = 0; first < given->count; first += GROUP)
            attract_group(given->bodies, given->count, first, result);
}
