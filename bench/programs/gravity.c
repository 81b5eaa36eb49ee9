#include "gravity.kernel.c"
#include "programs.h"

PROGRAM(gravity) {
    const gravity_problem *given = problem;
    attract_arguments arg = {.count = given->count};
    BENCH_OK(WEFT_UPLOAD(bench_queue, &arg.bodies, given->bodies, arg.count));
    BENCH_OK(WEFT_ALLOCATE(bench_queue, WEFT_MEMORY_DEVICE, &arg.pulls, 3 * arg.count));
    TIMED(bench_wait)
        BENCH_OK(weft_launch(bench_queue, &attract_kernel, weft_blocks(arg.count / TILE), &arg, sizeof arg));
    BENCH_OK(WEFT_DOWNLOAD(bench_queue, (float *)result, arg.pulls, 3 * arg.count));
    bench_free(arg.bodies), bench_free(arg.pulls);
}
