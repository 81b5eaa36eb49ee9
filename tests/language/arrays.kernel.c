#include <weft/array.h>
#include <weft/kernel.h>

WEFT_ARRAY(line, int32_t, 1, WEFT_STRIDED);
WEFT_ARRAY(sheet, float, 2, WEFT_CONTIGUOUS);
WEFT_ARRAY(strided_stack, int32_t, 4, WEFT_STRIDED);
WEFT_ARRAY(stack, int32_t, 4, WEFT_CONTIGUOUS);
WEFT_ARRAY(marks, uint8_t, 3, WEFT_CONTIGUOUS);

/* Adds `offsets`, which is indexed by the first axis. */
WEFT_DEFINE_KERNEL(add_offsets, block, arg, VIEW(strided_stack_const, in), VIEW(line_const, offsets),
                   VIEW(stack, out)) {
    for (int64_t w = 0; w < weft_extent(arg.out, 0); w++)
        WEFT_FOR_3D(block, x, y, z, weft_extent(arg.out, 3), weft_extent(arg.out, 2), weft_extent(arg.out, 1))
            weft_element(arg.out, w, z, y, x) =
                weft_element(arg.in, w, z, y, x) + weft_element(arg.offsets, w);
}

WEFT_DEFINE_KERNEL(set_element, block, arg, VIEW(sheet, out), VALUE(int32_t, row), VALUE(int32_t, column)) {
    WEFT_ONCE(block)
        weft_element(arg.out, arg.row, arg.column) = 5;
}

/* Each adds 1 at every point, so a point that is visited twice or never shows. */
WEFT_DEFINE_KERNEL_WITH(mark_volume, block, arg, 96, weft_no_shared, unused, VIEW(marks, out)) {
    WEFT_FOR_3D(block, x, y, z, weft_extent(arg.out, 2), weft_extent(arg.out, 1), weft_extent(arg.out, 0))
        weft_element(arg.out, z, y, x) += 1;
}

WEFT_DEFINE_KERNEL(mark_interiors, block, arg, VIEW(marks, volume), VIEW(marks, area),
                   VALUE(int32_t, border)) {
    WEFT_FOR_INTERIOR_3D(block, x, y, z, arg.volume.shape[2], arg.volume.shape[1], arg.volume.shape[0],
                         arg.border)
        weft_element(arg.volume, z, y, x) += 1;
    WEFT_FOR_INTERIOR_2D(block, x, y, (uint32_t)arg.area.shape[2], arg.area.shape[1], arg.border) {
        if (y == 4)
            continue;
        weft_element(arg.area, 0, y, x) += 1;
    }
}

WEFT_DEFINE_KERNEL(mark_area, block, arg, VIEW(marks, out)) {
    WEFT_FOR_2D(block, x, y, weft_extent(arg.out, 2), weft_extent(arg.out, 1))
        weft_element(arg.out, 0, y, x) += 1;
}
