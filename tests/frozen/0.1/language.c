#include "language.h"
#include "program.h"

static uint32_t count_of(const weft_kernel *kernel, weft_grid grid) {
    uint32_t *count = allocate_pinned(sizeof *count);
    ranges_arguments arguments = {.count = count, .one = 1};
    OK(weft_launch(queue, kernel, grid, &arguments, sizeof arguments));
    OK(weft_queue_wait(queue));
    uint32_t result = *count;
    OK(weft_free(queue, count));
    return result;
}

static void run(void) {
    EXPECT(count_of(&ranges_kernel, weft_blocks_3d(2, 3, 1)) == 6 + 24 + 3 * 2 + 6 * 4 + 2 * 8);
    EXPECT(count_of(&atomics_kernel, weft_blocks(1)) == 9);
    EXPECT(count_of(&numbers_kernel, weft_blocks(1)) == 1);
    EXPECT(count_of(&collectives_kernel, weft_blocks(1)) == 1);
}
