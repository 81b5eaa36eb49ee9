#include "clustering.kernel.c"
#include "programs.h"

#define LAUNCH(name, items) \
    BENCH_OK(weft_launch(bench_queue, &name##_kernel, weft_cover(items), &arg, sizeof arg))

PROGRAM(clustering) {
    const clustering_problem *given = problem;
    const int32_t points = given->points, rows = given->side * given->side;
    const weft_table_options sizes = {.size = sizeof sizes, .capacity = rows, .value_capacity = points};
    weft_table *grid = NULL;
    BENCH_OK(weft_table_create(bench_queue, &tiles_schema, &sizes, &grid));
    clear_tiles_arguments arg = {.grid = tiles_view_of(grid), .points = points, .side = given->side};
    BENCH_OK(WEFT_UPLOAD(bench_queue, &arg.x, given->x, points) ||
             WEFT_UPLOAD(bench_queue, &arg.y, given->y, points));
    BENCH_OK(WEFT_UPLOAD(bench_queue, &arg.weight, given->weight, points));
    BENCH_OK(WEFT_ALLOCATE(bench_queue, WEFT_MEMORY_DEVICE, &arg.density, points));
    BENCH_OK(WEFT_ALLOCATE(bench_queue, WEFT_MEMORY_DEVICE, &arg.leader, points));
    BENCH_OK(WEFT_ALLOCATE(bench_queue, WEFT_MEMORY_DEVICE, &arg.seed, points));
    TIMED(bench_wait) {
        LAUNCH(clear_tiles, rows);
        LAUNCH(count_members, points);
        BENCH_OK(weft_table_set_rooms_from(bench_queue, grid, "members", grid, "count"));
        LAUNCH(push_members, points);
#ifndef PROGRAM_MAY_ROUND_FREELY
        LAUNCH(sort_members, rows);
#endif
        LAUNCH(sum_densities, points);
        LAUNCH(find_leaders, points);
        LAUNCH(follow_leaders, points);
    }
    BENCH_OK(WEFT_DOWNLOAD(bench_queue, (int32_t *)result, arg.seed, points));
    void *const arrays[] = {arg.x, arg.y, arg.weight, arg.density, arg.leader, arg.seed};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        bench_free(arrays[i]);
    weft_table_destroy(bench_queue, grid);
}
