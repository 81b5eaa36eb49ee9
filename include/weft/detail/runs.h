/*
 * How a GPU cuts up a loop of two or three dimensions. Host code works it out too, to choose the grid.
 *
 * Finding a point's coordinates takes divisions, which cost a GPU more than a stencil does. So a lane takes a
 * *run* of points along the slowest axis, and divides once for the run. Neighbouring lanes take runs that are
 * neighbours in x. Each name that ends in _log is the base-2 logarithm of a power of two.
 */
#ifndef WEFT_DETAIL_RUNS_H
#define WEFT_DETAIL_RUNS_H

#include "target.h"

enum {
    WEFT_DETAIL_FEWEST_RUNS_LOG = 18, /* runs are longer than a point only while so many keep a GPU busy */
    WEFT_DETAIL_LONGEST_RUN_LOG = 3,  /* on an H100, a stencil is slower with 2 and with 4 */
};

typedef struct weft_detail_runs {
    weft_index width, height, depth;
    weft_index padded_width;
    weft_index count; /* of runs, those in the padding too */
    int length_log;
} weft_detail_runs;

/* The parts of 2^size_log that `count`, which is not 0, fills. */
WEFT_FUNCTION weft_index weft_detail_parts(weft_index count, int size_log) {
    return ((count - 1) >> size_log) + 1;
}

/* In a plane smaller than a warp, longer runs would part the points that a warp reads together. */
WEFT_FUNCTION int weft_detail_run_length_log(weft_index plane, weft_index depth) {
    const weft_index spare = plane < WEFT_WARP_LANES ? 0 : plane * depth >> WEFT_DETAIL_FEWEST_RUNS_LOG;
    const weft_index longest = spare < depth ? spare : depth;
    int length_log = 0;
    for (int tried = 1; tried <= WEFT_DETAIL_LONGEST_RUN_LOG; tried++)
        length_log += longest >> tried != 0;
    return length_log;
}

WEFT_FUNCTION weft_detail_runs weft_detail_plan_runs(bool has_lanes, weft_index width, weft_index height,
                                                     weft_index depth, int length_log) {
    weft_detail_runs runs;
    runs.width = width;
    runs.height = height;
    runs.depth = depth;
    runs.length_log = length_log;
    /* A wide row is padded to whole warps, so that each warp's addresses begin at a line of the cache. */
    runs.padded_width = has_lanes && width >= 3 * WEFT_WARP_LANES ? weft_detail_parts(width, 5) << 5 : width;
    runs.count = runs.padded_width * height * weft_detail_parts(depth, length_log);
    return runs;
}

#endif
