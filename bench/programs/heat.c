#include "heat.kernel.c"
#include "programs.h"

PROGRAM(heat) {
    const heat_problem *given = problem;
    const int64_t depth = given->shape[0], height = given->shape[1], width = given->shape[2];
    const size_t points = depth * height * width, bytes = points * sizeof(double);
    field_view before, after;
    BENCH_OK(field_allocate(bench_queue, WEFT_MEMORY_DEVICE, given->shape, &before));
    BENCH_OK(field_allocate(bench_queue, WEFT_MEMORY_DEVICE, given->shape, &after));
    BENCH_OK(weft_copy(bench_queue, before.data, given->before, bytes));
    BENCH_OK(weft_fill(bench_queue, after.data, 0, bytes));
    TIMED(bench_wait)
        BENCH_OK(WEFT_LAUNCH(bench_queue, diffuse, weft_cover_3d(width, height, depth),
                             .before = field_as_const(before), .after = after));
    BENCH_OK(WEFT_DOWNLOAD(bench_queue, (double *)result, after.data, points));
    bench_free(before.data);
    bench_free(after.data);
}
