#include "histories.kernel.c"
#include "programs.h"

PROGRAM(histories) {
    const histories_problem *given = problem;
    nuclear_data *data = NULL;
    tally *total = NULL;
    BENCH_OK(WEFT_UPLOAD(bench_queue, &data, given->data, given->data ? 1 : 0));
    BENCH_OK(WEFT_ALLOCATE(bench_queue, WEFT_MEMORY_DEVICE, &total, 1));
    TIMED(bench_wait)
        BENCH_OK(data ? WEFT_LAUNCH_REDUCTION(bench_queue, look_up, given->histories, total, .data = data)
                      : WEFT_LAUNCH_REDUCTION(bench_queue, sum_powers, given->histories, total,
                                              .key = RANDOM_KEY));
    BENCH_OK(WEFT_DOWNLOAD(bench_queue, (tally *)result, total, 1));
    bench_free(data), bench_free(total);
}
