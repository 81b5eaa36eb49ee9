/* Loops of two and three dimensions, for targets whose lanes are threads. Each lane takes the runs of runs.h.
 */
#ifndef WEFT_DETAIL_LANES_RANGES_H
#define WEFT_DETAIL_LANES_RANGES_H

#include "../runs.h"

/* The numbers of the runs that one lane takes. */
typedef struct weft_detail_turns {
    weft_index next, end, step;
} weft_detail_turns;

typedef struct weft_detail_run {
    weft_index first_axis, second_axis; /* the coordinates that it keeps */
    weft_index first;                   /* along the third axis */
    int length;
} weft_detail_run;

/* Rounded down, and 0 for 0. */
WEFT_FUNCTION int weft_detail_log2(weft_index number) {
    return 63 - (int)weft_leading_zeros(number | 1);
}

/*
 * A grid that covers every point has more lanes than there are runs. Then only one block in 2^spread_log
 * works, since idle blocks cost less among the others than all at the end. They leave before anything else is
 * worked out.
 */
WEFT_FUNCTION int weft_detail_spread_log(weft_block block, weft_index points, int length_log) {
    const weft_index lanes = weft_block_count(block) * block.lanes;
    return block.lanes > 1 ? weft_clamp(weft_detail_log2(lanes) - weft_detail_log2(points) + length_log - 1,
                                        0, length_log)
                           : 0;
}

WEFT_FUNCTION weft_detail_turns weft_detail_turns_of(weft_block block, weft_index count, int spread_log) {
    const weft_detail_turns turns = {
        (weft_block_index(block) >> spread_log) * block.lanes + weft_detail_lane(block), count,
        weft_detail_parts(weft_block_count(block), spread_log) * block.lanes};
    return turns;
}

/* A run in the padding, or in the first `idle_columns`, is empty. */
WEFT_FUNCTION weft_detail_run weft_detail_find_run(weft_detail_runs runs, weft_index number,
                                                   weft_index idle_columns) {
    const weft_index row = number / runs.padded_width, layer = row / runs.height;
    weft_detail_run run;
    run.first_axis = number % runs.padded_width;
    run.second_axis = row % runs.height;
    run.first = layer << runs.length_log;
    run.length = run.first_axis >= idle_columns && run.first_axis < runs.width
                     ? (int)weft_min(runs.depth - run.first, (weft_index)1 << runs.length_log)
                     : 0;
    return run;
}

/*
 * Declares the run weft_run_NAME, and the coordinate weft_along_NAME of each point in it. Unrolled, the loop
 * over a run would take so many registers that fewer lanes could wait for memory at once.
 */
#define WEFT_DETAIL_EACH_RUN(block, name, idle, width, height, depth, length_log, turns_of)                \
    WEFT_DETAIL_THEN_MEET                                                                                  \
    for (int weft_length_log_##name = (length_log),                                                        \
             weft_spread_log_##name =                                                                      \
                 weft_detail_spread_log(block, WEFT_DETAIL_VOLUME(name), weft_length_log_##name),          \
             weft_works_##name = (weft_block_index(block) & ((1U << weft_spread_log_##name) - 1)) == 0;    \
         weft_works_##name; weft_works_##name = 0)                                                         \
        WEFT_DETAIL_LET(                                                                                   \
            const weft_detail_runs, weft_runs_##name,                                                      \
            weft_detail_plan_runs((block).lanes > 1, width, height, depth, weft_length_log_##name))        \
    WEFT_DETAIL_KEEP_ROLLED                                                                                \
    for (weft_detail_turns weft_turns_##name =                                                             \
             turns_of(block, weft_runs_##name.count, weft_spread_log_##name);                              \
         weft_turns_##name.next < weft_turns_##name.end; weft_turns_##name.next += weft_turns_##name.step) \
        WEFT_DETAIL_LANE_BODY(block, weft_turn_##name)                                                     \
    WEFT_DETAIL_LET(const weft_detail_run, weft_run_##name,                                                \
                    weft_detail_find_run(weft_runs_##name, weft_turns_##name.next, idle))                  \
    WEFT_DETAIL_KEEP_ROLLED                                                                                \
    for (weft_index weft_along_##name = weft_run_##name.first, weft_left_##name = weft_run_##name.length;  \
         (int)weft_left_##name > 0; weft_left_##name--, weft_along_##name++)

#define WEFT_DETAIL_AT_POINT(x, y, z, x_value, y_value, z_value)                                  \
    for (weft_index x __attribute__((unused)) = (x_value), y __attribute__((unused)) = (y_value), \
                      z __attribute__((unused)) = (z_value), weft_inside_##x = 1;                 \
         weft_inside_##x; weft_inside_##x = 0)                                                    \
    WEFT_DETAIL_BODY_GUARD(x)

#ifndef WEFT_DETAIL_FOR_3D
#define WEFT_DETAIL_IDLE_COLUMNS(border) (border)

#define WEFT_DETAIL_RUNS_ALONG_Z(block, x, idle, height, depth)         \
    WEFT_DETAIL_EACH_RUN(block, x, idle, weft_width_##x, height, depth, \
                         weft_detail_run_length_log(weft_width_##x *(height), depth), weft_detail_turns_of)

#define WEFT_DETAIL_FOR_3D(block, x, y, z, idle)                              \
    WEFT_DETAIL_RUNS_ALONG_Z(block, x, idle, weft_height_##x, weft_depth_##x) \
    WEFT_DETAIL_AT_POINT(x, y, z, weft_run_##x.first_axis, weft_run_##x.second_axis, weft_along_##x)

#define WEFT_DETAIL_FOR_2D(block, x, y, z, idle)                 \
    WEFT_DETAIL_RUNS_ALONG_Z(block, x, idle, 1, weft_height_##x) \
    WEFT_DETAIL_AT_POINT(x, y, z, weft_run_##x.first_axis, weft_along_##x, 0)
#endif

#define WEFT_DETAIL_LANES_3D(block, x, y, z) WEFT_DETAIL_FLATTENED(WEFT_LANES, block, x, y, z)

#endif
