/* Loops of two and three dimensions on OpenCL. A work-item that is alone takes its runs along x, as memory
 * lies. */
#ifndef WEFT_DETAIL_OPENCL_RANGES_H
#define WEFT_DETAIL_OPENCL_RANGES_H

enum { WEFT_DETAIL_LONE_RUN_LOG = 12 };

#define WEFT_DETAIL_IF_ALONE(alone, otherwise) (WEFT_DETAIL_HAS_ONE_ITEM ? (alone) : (otherwise))

#define WEFT_DETAIL_RUNS_OF_ITEM(block, x, middle, last)                                                   \
    WEFT_DETAIL_EACH_RUN(                                                                                  \
        block, x,                                                                                          \
        WEFT_DETAIL_IF_ALONE(weft_detail_plan_runs(block, weft_height_##x, weft_depth_##x, weft_width_##x, \
                                                   WEFT_DETAIL_LONE_RUN_LOG),                              \
                             WEFT_DETAIL_RUNS_ALONG_Z(block, x, weft_width_##x, middle, last)))

#define WEFT_DETAIL_FOR_3D(block, x, y, z)                                                        \
    WEFT_DETAIL_RUNS_OF_ITEM(block, x, weft_height_##x, weft_depth_##x)                           \
    WEFT_DETAIL_AT_POINT(x, y, z, WEFT_DETAIL_IF_ALONE(weft_along_##x, weft_run_##x.first_axis),  \
                         WEFT_DETAIL_IF_ALONE(weft_run_##x.first_axis, weft_run_##x.second_axis), \
                         WEFT_DETAIL_IF_ALONE(weft_run_##x.second_axis, weft_along_##x))

#define WEFT_DETAIL_FOR_2D(block, x, y)                                                                   \
    WEFT_DETAIL_RUNS_OF_ITEM(block, x, 1, weft_height_##x)                                                \
    WEFT_DETAIL_AT_POINT(x, y, weft_z_##x, WEFT_DETAIL_IF_ALONE(weft_along_##x, weft_run_##x.first_axis), \
                         WEFT_DETAIL_IF_ALONE(weft_run_##x.first_axis, weft_along_##x), 0)

#include "../lanes/ranges.h"

#endif
