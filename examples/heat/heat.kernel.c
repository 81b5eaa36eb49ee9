#include <weft/kernel.h>

enum { TILE_WIDTH = 32, TILE_HEIGHT = 16 };

/* A block's part of the plate, with a border of one cell. */
typedef struct tile {
    float cells[TILE_HEIGHT + 2][TILE_WIDTH + 2];
} tile;

WEFT_FUNCTION bool is_inside(int32_t x, int32_t y, int32_t width, int32_t height) {
    return x >= 0 && x < width && y >= 0 && y < height;
}

WEFT_FUNCTION float curvature_at(WEFT_SHARED const tile *part, int32_t x, int32_t y) {
    return part->cells[y][x - 1] + part->cells[y][x + 1] + part->cells[y - 1][x] + part->cells[y + 1][x] -
           4 * part->cells[y][x];
}

/* One time step on a plate whose surroundings stay at 0. `rate` is the diffusivity times dt / dx^2. */
WEFT_DEFINE_KERNEL_WITH(diffuse, block, arg, 128, tile, part, POINTER(float, after),
                        POINTER(const float, before), VALUE(int32_t, width), VALUE(int32_t, height),
                        VALUE(float, rate)) {
    const int32_t left = (int32_t)weft_block_coordinate(block, 0) * TILE_WIDTH;
    const int32_t top = (int32_t)weft_block_coordinate(block, 1) * TILE_HEIGHT;
    WEFT_LANES_2D(block, column, row, TILE_WIDTH + 2, TILE_HEIGHT + 2) {
        const int32_t x = left + column - 1, y = top + row - 1;
        part->cells[row][column] = is_inside(x, y, arg.width, arg.height) ? arg.before[y * arg.width + x] : 0;
    }
    weft_barrier(block);
    WEFT_LANES_2D(block, column, row, TILE_WIDTH, TILE_HEIGHT) {
        const int32_t x = left + column, y = top + row;
        if (is_inside(x, y, arg.width, arg.height))
            arg.after[y * arg.width + x] =
                part->cells[row + 1][column + 1] + arg.rate * curvature_at(part, column + 1, row + 1);
    }
}
