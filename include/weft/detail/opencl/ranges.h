/* Loops of two and three dimensions on OpenCL. A work-item that is alone takes its runs along x, as memory
 * lies. */
#ifndef WEFT_DETAIL_OPENCL_RANGES_H
#define WEFT_DETAIL_OPENCL_RANGES_H

enum { WEFT_DETAIL_LONE_RUN_LOG = 12 };

#define WEFT_DETAIL_IF_ALONE(alone, otherwise) (WEFT_DETAIL_HAS_ONE_ITEM ? (alone) : (otherwise))
#define WEFT_DETAIL_IDLE_COLUMNS(border) WEFT_DETAIL_IF_ALONE(0, border)

#define WEFT_DETAIL_RUNS_OF_ITEM(block, x, idle, middle, last)                                             \
    WEFT_DETAIL_EACH_RUN(block, x, idle, WEFT_DETAIL_IF_ALONE(weft_height_##x, weft_width_##x),            \
                         WEFT_DETAIL_IF_ALONE(weft_depth_##x, middle),                                     \
                         WEFT_DETAIL_IF_ALONE(weft_width_##x, last),                                       \
                         WEFT_DETAIL_IF_ALONE(WEFT_DETAIL_LONE_RUN_LOG,                                    \
                                              weft_detail_run_length_log(weft_width_##x *(middle), last)), \
                         weft_detail_turns_of_item)

#define WEFT_DETAIL_FOR_3D(block, x, y, z, idle)                                                  \
    WEFT_DETAIL_RUNS_OF_ITEM(block, x, idle, weft_height_##x, weft_depth_##x)                     \
    WEFT_DETAIL_AT_POINT(x, y, z, WEFT_DETAIL_IF_ALONE(weft_along_##x, weft_run_##x.first_axis),  \
                         WEFT_DETAIL_IF_ALONE(weft_run_##x.first_axis, weft_run_##x.second_axis), \
                         WEFT_DETAIL_IF_ALONE(weft_run_##x.second_axis, weft_along_##x))

#define WEFT_DETAIL_FOR_2D(block, x, y, z, idle)                                                 \
    WEFT_DETAIL_RUNS_OF_ITEM(block, x, idle, 1, weft_height_##x)                                 \
    WEFT_DETAIL_AT_POINT(x, y, z, WEFT_DETAIL_IF_ALONE(weft_along_##x, weft_run_##x.first_axis), \
                         WEFT_DETAIL_IF_ALONE(weft_run_##x.first_axis, weft_along_##x), 0)

#include "../lanes/ranges.h"

WEFT_FUNCTION weft_detail_turns weft_detail_turns_of_item(weft_block block, weft_index count,
                                                          int spread_log) {
    if (!WEFT_DETAIL_HAS_ONE_ITEM)
        return weft_detail_turns_of(block, count, spread_log);
    const weft_detail_turns stretch = {weft_detail_for_first(block, count), weft_detail_for_end(block, count),
                                       1};
    return stretch;
}

#endif
