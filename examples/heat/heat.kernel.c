#include "heat.h"

#include <weft/kernel.h>

/* A block's part of the plate, with a border of one cell. */
typedef struct tile {
    float cells[TILE_HEIGHT + 2][TILE_WIDTH + 2];
} tile;

WEFT_FUNCTION bool is_on_plate(diffuse_arguments plate, int32_t x, int32_t y) {
    return x >= 0 && x < plate.width && y >= 0 && y < plate.height;
}

WEFT_FUNCTION float curvature_at(WEFT_SHARED const tile *part, int32_t x, int32_t y) {
    return part->cells[y][x - 1] + part->cells[y][x + 1] + part->cells[y - 1][x] + part->cells[y + 1][x] -
           4 * part->cells[y][x];
}

WEFT_KERNEL_WITH(diffuse, block, arg, 128, tile, part) {
    const int32_t left = (int32_t)weft_block_coordinate(block, 0) * TILE_WIDTH;
    const int32_t top = (int32_t)weft_block_coordinate(block, 1) * TILE_HEIGHT;
    WEFT_LANES_2D(block, column, row, TILE_WIDTH + 2, TILE_HEIGHT + 2) {
        const int32_t x = left + column - 1, y = top + row - 1;
        part->cells[row][column] = is_on_plate(arg, x, y) ? arg.before[y * arg.width + x] : 0;
    }
    weft_barrier(block);
    WEFT_LANES_2D(block, column, row, TILE_WIDTH, TILE_HEIGHT) {
        const int32_t x = left + column, y = top + row;
        if (is_on_plate(arg, x, y))
            arg.after[y * arg.width + x] =
                part->cells[row + 1][column + 1] + arg.rate * curvature_at(part, column + 1, row + 1);
    }
}
