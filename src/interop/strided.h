/* Copying a tensor of any strides into a column of any layout, on the host or in a kernel. */
#ifndef WEFT_INTEROP_STRIDED_H
#define WEFT_INTEROP_STRIDED_H

#include <weft/launch.h>
#include <weft/schema.h>

/* Strides are in bytes. */
typedef struct weft_strided_plan {
    uint64_t rows, tile_rows, tile_stride;
    int64_t row_stride, number_stride;
    uint32_t length, number_size;
} weft_strided_plan;

/* By bytes, because a tensor's numbers need not be aligned. */
WEFT_FUNCTION void weft_strided_copy_row(WEFT_GLOBAL char *target, const WEFT_GLOBAL char *source,
                                         weft_strided_plan plan, uint64_t row) {
    target += plan.tile_rows == 1 ? row * plan.tile_stride
                                  : weft_detail_row_offset(row, WEFT_TILE_ROWS, plan.tile_stride,
                                                           (uint64_t)plan.length * plan.number_size);
    for (uint32_t number = 0; number < plan.length; number++)
        for (uint32_t byte = 0; byte < plan.number_size; byte++)
            *target++ = source[(int64_t)row * plan.row_stride + number * plan.number_stride + byte];
}

#define WEFT_COPY_STRIDED(VALUE, POINTER, VIEW) \
    POINTER(char, target)                       \
    POINTER(const char, source)                 \
    VALUE(weft_strided_plan, plan)
WEFT_DECLARE_KERNEL(weft_copy_strided, WEFT_COPY_STRIDED);

#endif
