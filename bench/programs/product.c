#include "product.kernel.c"
#include "programs.h"

PROGRAM(product) {
    const product_problem *given = problem;
    const int32_t size = given->size, tiles = size / TILE;
    float *left = NULL, *right = NULL, *out = NULL;
    BENCH_OK(WEFT_UPLOAD(bench_queue, &left, given->left, size * size));
    BENCH_OK(WEFT_UPLOAD(bench_queue, &right, given->right, size * size));
    BENCH_OK(WEFT_ALLOCATE(bench_queue, WEFT_MEMORY_DEVICE, &out, size * size));
    TIMED(bench_wait)
        BENCH_OK(WEFT_LAUNCH(bench_queue, multiply, weft_blocks_3d(tiles, tiles, 1), .left = left,
                             .right = right, .out = out, .size = size));
    BENCH_OK(WEFT_DOWNLOAD(bench_queue, (float *)result, out, size * size));
    bench_free(left), bench_free(right), bench_free(out);
}
