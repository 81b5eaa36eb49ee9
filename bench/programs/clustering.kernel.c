/* Clustering: points are counted and pushed into the rows of a jagged column, one for each tile. */
#include "problems.h"

#include <weft/kernel.h>
#include <weft/schema.h>

#define TILES(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, count)           \
    JAGGED(int32_t, members)
WEFT_TABLE(tiles, TILES, WEFT_SOA);

/* clang-format off */
#define ARGUMENTS \
    VIEW(tiles, grid), POINTER(float, x), POINTER(float, y), POINTER(float, weight), POINTER(float, density), \
    POINTER(int32_t, leader), POINTER(int32_t, seed), VALUE(int32_t, points), VALUE(int32_t, side)
/* clang-format on */
#define TILE_OF(i) ((int)arg.y[i] * arg.side + (int)arg.x[i])
#define SQUARED_DISTANCE(j) ((arg.x[j] - x) * (arg.x[j] - x) + (arg.y[j] - y) * (arg.y[j] - y))

/* The rows are full, so the members of three tiles side by side are one run of values. */
#define EACH_NEAR(j, i)                                                                            \
    for (int home = TILE_OF(i), tile = home - arg.side; tile <= home + arg.side; tile += arg.side) \
        for (WEFT_GLOBAL const int32_t *j = weft_values(arg.grid, members, tile - 1),              \
                                       *end = weft_values(arg.grid, members, tile + 2);            \
             j < end; j++)

WEFT_DEFINE_KERNEL(clear_tiles, block, arg, ARGUMENTS) {
    WEFT_FOR(block, tile, arg.side * arg.side) {
        weft_at(arg.grid, count, tile) = 0;
        if (tile == 0)
            weft_set_rows(arg.grid, arg.side * arg.side);
    }
}

WEFT_DEFINE_KERNEL(count_members, block, arg, ARGUMENTS) {
    WEFT_FOR(block, i, arg.points)
        weft_atomic_add(&weft_at(arg.grid, count, TILE_OF(i)), 1, WEFT_GRID, WEFT_RELAXED);
}

WEFT_DEFINE_KERNEL(push_members, block, arg, ARGUMENTS) {
    WEFT_FOR(block, i, arg.points)
        weft_push(arg.grid, members, TILE_OF(i), (int32_t)i);
}

/* Members arrive in any order, and a sum of floats depends on it. One lane sorts a tile's few members. */
WEFT_DEFINE_KERNEL(sort_members, block, arg, ARGUMENTS) {
    WEFT_FOR(block, tile, arg.side * arg.side) {
        WEFT_GLOBAL int32_t *const members = weft_values(arg.grid, members, tile);
        for (int next = 1, end = (int)weft_count(arg.grid, members, tile); next < end; next++) {
            int32_t member = members[next], at = next;
            for (; at > 0 && members[at - 1] > member; at--)
                members[at] = members[at - 1];
            members[at] = member;
        }
    }
}

WEFT_DEFINE_KERNEL(sum_densities, block, arg, ARGUMENTS) {
    WEFT_FOR(block, i, arg.points) {
        const float x = arg.x[i], y = arg.y[i];
        float density = 0;
        EACH_NEAR(j, i) {
            if (SQUARED_DISTANCE(*j) <= 1)
                density += (*j == (int32_t)i ? 1 : 0.5F) * arg.weight[*j];
        }
        arg.density[i] = density;
    }
}

WEFT_DEFINE_KERNEL(find_leaders, block, arg, ARGUMENTS) {
    WEFT_FOR(block, i, arg.points) {
        const float x = arg.x[i], y = arg.y[i], density = arg.density[i];
        float least = 1;
        int32_t leader = -1;
        EACH_NEAR(j, i) {
            const float distance = SQUARED_DISTANCE(*j);
            if (IS_ABOVE(least, *j, distance, leader) && IS_ABOVE(arg.density[*j], *j, density, (int32_t)i))
                least = distance, leader = *j;
        }
        arg.leader[i] = leader >= 0 ? leader : density >= SEED_DENSITY ? (int32_t)i : -1;
    }
}

WEFT_DEFINE_KERNEL(follow_leaders, block, arg, ARGUMENTS) {
    WEFT_FOR(block, i, arg.points) {
        int32_t seed = (int32_t)i;
        while (seed >= 0 && arg.leader[seed] != seed)
            seed = arg.leader[seed];
        arg.seed[i] = seed;
    }
}
