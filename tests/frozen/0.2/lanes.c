/* Kernels in one place, arrays, the state of lanes and of rows, and small matrices. */
#include "../0.1/program.h"
#include "lanes.kernel.c"

static void run(void) {
    const int64_t shape[] = {32, 4};
    plane_view rows;
    OK(plane_allocate(queue, WEFT_MEMORY_PINNED, shape, &rows));
    for (int i = 0; i < 32 * 4; i++)
        rows.data[i] = (float)(i >> 2);
    float *results = allocate_pinned(32 * sizeof *results);
    OK(WEFT_LAUNCH(queue, sum_rows, weft_cover(32), .rows = plane_as_const(rows), .sums = results));
    OK(WEFT_LAUNCH(queue, weigh_rows, weft_blocks(1), .rows = rows));
    OK(weft_queue_wait(queue));
    EXPECT(results[0] == 0 && results[3] == 9 && results[5] == 20 && results[11] == 22);
    EXPECT(weft_element(rows, 9, 0) == 90 && weft_element(rows, 10, 1) == 2);
    EXPECT(weft_element(rows, 31, 2) == 3 && weft_element(rows, 0, 3) == 1);

    const float expected[] = {5, 5, -2, 68, 0.0625F, 30, 17, 2};
    OK(WEFT_LAUNCH(queue, use_matrices, weft_blocks(1), .results = results));
    OK(weft_queue_wait(queue));
    for (int i = 0; i < 8; i++)
        EXPECT(results[i] == expected[i]);

    OK(WEFT_LAUNCH(queue, count_visits, weft_cover_2d(4, 32), .rows = rows));
    OK(WEFT_LAUNCH(queue, count_visits, weft_cover_3d(4, 32, 1), .rows = rows));
    OK(WEFT_LAUNCH(queue, count_visits, weft_cover_3d(4, 0, 1), .rows = rows));
    OK(weft_queue_wait(queue));
    EXPECT(weft_element(rows, 9, 0) == 92 && weft_element(rows, 31, 2) == 5);
    OK(WEFT_LAUNCH(queue, clear_interior, weft_cover_2d(4, 16), .rows = rows));
    OK(weft_queue_wait(queue));
    EXPECT(weft_element(rows, 9, 0) == 92 && weft_element(rows, 14, 2) == 0 &&
           weft_element(rows, 18, 1) == -1);

    weft_array_view untyped;
    OK(weft_array_wrap(queue, &plane_array_type, rows.data, (int64_t[]){16, 4}, (int64_t[]){8, 1}, &untyped));
    EXPECT(untyped.data == rows.data && untyped.shape[0] == 16 && untyped.strides[0] == 8);
    EXPECT(weft_array_from_dlpack(queue, &plane_array_type, NULL, &untyped) == WEFT_ERROR_ARGUMENT);
    OK(weft_array_allocate(queue, &plane_array_type, WEFT_MEMORY_DEVICE, shape, &untyped));
    OK(weft_free(queue, untyped.data));
    OK(weft_free(queue, rows.data));
    OK(weft_free(queue, results));
}
