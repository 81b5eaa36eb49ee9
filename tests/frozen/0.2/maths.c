/* The maths functions, conversions and random numbers that came with 0.2. */
#include "../0.1/program.h"
#include "maths.kernel.c"

static void run(void) {
    int32_t *results = allocate_pinned(RESULTS * sizeof *results);
    OK(WEFT_LAUNCH(queue, check_maths, weft_blocks(1), .results = results, .one = 1));
    OK(weft_queue_wait(queue));
    for (int i = 0; i < RESULTS; i++)
        EXPECT(results[i] == 1);
    OK(weft_free(queue, results));
}
