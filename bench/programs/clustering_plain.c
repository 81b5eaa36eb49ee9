/* Clustering, with the points sorted into tiles by counting. */
#include "plain.h"

#include "clustering_arithmetic.h"

static void sort_into_tiles(tiling on) {
    memset(on.ends, 0, sizeof *on.ends * on.side * on.side);
    for (int32_t i = 0; i < on.points; i++)
        on.ends[TILE_OF(i)]++;
    for (int32_t tile = 0, start = 0; tile < on.side * on.side; tile++) {
        const int32_t count = on.ends[tile];
        on.ends[tile] = start;
        start += count;
    }
    for (int32_t i = 0; i < on.points; i++)
        on.members[on.ends[TILE_OF(i)]++] = i;
}

PROGRAM(clustering) {
    const clustering_problem *given = problem;
    const int32_t points = given->points;
    const tiling on = {.x = given->x,
                       .y = given->y,
                       .weight = given->weight,
                       .density = bench_allocate_host(sizeof(float) * points),
                       .ends = bench_allocate_host(sizeof(int32_t) * given->side * given->side),
                       .members = bench_allocate_host(sizeof(int32_t) * points),
                       .leader = bench_allocate_host(sizeof(int32_t) * points),
                       .seed = result,
                       .points = points,
                       .side = given->side};
    TIMED(NULL) {
        sort_into_tiles(on);
        for (int32_t i = 0; i < points; i++)
            sum_density(on, i);
        for (int32_t i = 0; i < points; i++)
            find_leader(on, i);
        for (int32_t i = 0; i < points; i++)
            follow_leaders(on, i);
    }
    free(on.density);
    free(on.ends);
    free(on.members);
    free(on.leader);
}
