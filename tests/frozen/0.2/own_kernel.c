/* A kernel's descriptor, as its own program or library sees it. */
#include "../0.1/program.h"
#include "own_kernel.kernel.c"

static void run(void) {
    int32_t *out = allocate_pinned(sizeof *out);
    const dot_arguments arguments = {.out = out};
    OK(weft_launch(queue, WEFT_KERNEL_OF(dot), weft_blocks(1), &arguments, sizeof arguments));
    OK(weft_queue_wait(queue));
    EXPECT(*out == 7);
    OK(weft_free(queue, out));
}
