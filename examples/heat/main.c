/* The heat equation on a plate, in block-shared tiles. A sine wave keeps its shape and decays at a known
 * rate. */
#include "heat.kernel.c"

#include <math.h>
#include <stdio.h>
#include <weft/weft.h>

/* No whole number of tiles, so the last ones overhang. */
enum { WIDTH = 70, HEIGHT = 45, STEPS = 400 };

static const float rate = 0.2F;
/* A few times the error of the finite differences. */
static const double tolerance = 1e-3;

static float plate[HEIGHT][WIDTH];

static double exact_temperature(int x, int y, int step) {
    const double pi = acos(-1), across = 2 * pi / (WIDTH + 1), down = pi / (HEIGHT + 1);
    return sin(across * (x + 1)) * sin(down * (y + 1)) * exp(-(across * across + down * down) * rate * step);
}

static weft_status solve(weft_queue *queue, void *copies[2]) {
    const weft_grid tiles =
        weft_blocks_3d((WIDTH + TILE_WIDTH - 1) / TILE_WIDTH, (HEIGHT + TILE_HEIGHT - 1) / TILE_HEIGHT, 1);
    for (int i = 0; i < 2; i++)
        WEFT_TRY(weft_allocate(queue, WEFT_MEMORY_DEVICE, sizeof plate, &copies[i]));
    WEFT_TRY(weft_copy(queue, copies[0], plate, sizeof plate));
    for (int step = 0; step < STEPS; step++)
        WEFT_TRY(WEFT_LAUNCH(queue, diffuse, tiles, .after = copies[1 - step % 2], .before = copies[step % 2],
                             .width = WIDTH, .height = HEIGHT, .rate = rate));
    WEFT_TRY(weft_copy(queue, plate, copies[STEPS % 2], sizeof plate));
    return weft_queue_wait(queue);
}

static bool matches_exact_solution(void) {
    double largest_error = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double error = fabs(plate[y][x] - exact_temperature(x, y, STEPS));
            largest_error = error > largest_error || isnan(error) ? error : largest_error;
        }
    }
    printf("after %d steps the largest error is %.2g\n", STEPS, largest_error);
    return largest_error < tolerance;
}

int main(void) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            plate[y][x] = (float)exact_temperature(x, y, 0);
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    void *copies[2] = {0};
    const bool failed =
        weft_device_open("auto", &device) || weft_queue_create(device, NULL, &queue) || solve(queue, copies);
    if (failed)
        fprintf(stderr, "%s\n", weft_error_message());
    weft_free(queue, copies[0]);
    weft_free(queue, copies[1]);
    weft_queue_destroy(queue);
    weft_device_close(device);
    return failed || !matches_exact_solution();
}
