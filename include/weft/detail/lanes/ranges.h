/*
 * Loops of two and three dimensions, for targets whose lanes are threads.
 *
 * Finding a point's coordinates takes divisions, which cost a GPU more than a stencil does. So a lane takes a
 * *run* of points along the slowest axis, and divides once for the run. Neighbouring lanes take runs that are
 * neighbours in x.
 */
#ifndef WEFT_DETAIL_LANES_RANGES_H
#define WEFT_DETAIL_LANES_RANGES_H

#ifndef WEFT_DETAIL_RUN_TUNING
#define WEFT_DETAIL_RUN_TUNING
enum {
    WEFT_DETAIL_FEWEST_RUNS_LOG =
        19, /* runs are longer than one point only while this many, 2^19, keep a GPU busy */
    WEFT_DETAIL_LONGEST_RUN_LOG = 4,
    WEFT_DETAIL_STRIP_LOG = 2,
    WEFT_DETAIL_SPREADS = 1,
};
#endif

/* Each name that ends in _log is the base-2 logarithm of a power of two. */
typedef struct weft_detail_runs {
    weft_index width, height, depth;
    weft_index padded_width, strips; /* of a plane, which is cut into strips of 2^strip_log rows */
    weft_index count;                /* of runs, those in the padding too */
    int length_log, strip_log;
    int gap_log;    /* of the step from one point of a run to the next */
    int spread_log; /* one block in so many has work */
} weft_detail_runs;

typedef struct weft_detail_run {
    weft_index first_axis, second_axis; /* the coordinates that it keeps */
    weft_index first, end;              /* along the third axis */
} weft_detail_run;

/* Rounded down, and 0 for 0. */
WEFT_FUNCTION int weft_detail_log2(weft_index number) {
    return 63 - (int)weft_leading_zeros(number | 1);
}

WEFT_FUNCTION weft_index weft_detail_parts(weft_index count, int size_log) {
    return ((count - 1) >> size_log) + 1;
}

WEFT_FUNCTION weft_detail_runs weft_detail_plan_runs(weft_block block, weft_index width, weft_index height,
                                                     weft_index depth, int length_log) {
    /* In a large plane, a block takes a patch of several rows, whose neighbours in y then share its cache. */
    const bool has_strips = width >= 128 && height >= 16 && block.lanes > 1;
    /* In a plane smaller than a warp, runs are interleaved so that a warp still reads neighbouring points. */
    const bool is_interleaved = width * height < 32 && block.lanes > 1;
    weft_detail_runs runs;
    runs.width = width;
    runs.height = height;
    runs.depth = depth;
    runs.length_log = length_log;
    runs.strip_log = has_strips ? WEFT_DETAIL_STRIP_LOG : 0;
    runs.gap_log = is_interleaved ? 5 : 0;
    runs.padded_width = has_strips ? weft_detail_parts(width, 5) << 5 : width;
    runs.strips = weft_detail_parts(height, runs.strip_log);
    runs.count = runs.padded_width * runs.strips * weft_detail_parts(depth, length_log + runs.gap_log)
                 << (runs.strip_log + runs.gap_log);
    /* A grid that covers every point has blocks to spare. Among the others they cost less than all at the
     * end. */
    const int spare_log = weft_detail_log2(weft_block_count(block) * block.lanes) -
                          weft_detail_log2(runs.count + block.lanes) - 1;
    runs.spread_log = WEFT_DETAIL_SPREADS && spare_log > 0 ? spare_log : 0;
    return runs;
}

WEFT_FUNCTION int weft_detail_run_length_log(weft_index points) {
    const int length_log = weft_detail_log2(points >> WEFT_DETAIL_FEWEST_RUNS_LOG);
    return length_log < WEFT_DETAIL_LONGEST_RUN_LOG ? length_log : WEFT_DETAIL_LONGEST_RUN_LOG;
}

/* The run that WEFT_FOR's index `index` stands for. It is empty in a block with no work, and in the padding.
 */
WEFT_FUNCTION weft_detail_run weft_detail_find_run(weft_block block, weft_detail_runs runs,
                                                   weft_index index) {
    weft_detail_run run = {0, 0, 0, 0};
    const weft_index owner = index / block.lanes, worker = owner >> runs.spread_log;
    const weft_index number = worker * block.lanes + index % block.lanes;
    if (worker << runs.spread_log != owner || number >= runs.count)
        return run;
    /* Successive warps take the rows of a strip, before they move on in x. */
    const weft_index warp = number >> 5, row_in_strip = warp & ((1U << runs.strip_log) - 1);
    const weft_index column = (warp >> runs.strip_log << 5) + (number & 31);
    const weft_index strip = column / runs.padded_width, layer = strip / runs.strips;
    run.first_axis = column - strip * runs.padded_width;
    run.second_axis = ((strip - layer * runs.strips) << runs.strip_log) + row_in_strip;
    run.first =
        (layer >> runs.gap_log << (runs.gap_log + runs.length_log)) + (layer & ((1U << runs.gap_log) - 1));
    const weft_index end = run.first + (1U << (runs.gap_log + runs.length_log));
    if (run.first_axis < runs.width && run.second_axis < runs.height)
        run.end = end < runs.depth ? end : runs.depth;
    return run;
}

#ifndef WEFT_DETAIL_RUN_UNROLL
#define WEFT_DETAIL_RUN_UNROLL
#endif

/* Declares the run weft_run_NAME, and the coordinate weft_along_NAME of each point in it. */
#define WEFT_DETAIL_EACH_RUN(block, name, runs)                                                         \
    WEFT_DETAIL_LET(const weft_detail_runs, weft_runs_##name, runs)                                     \
    WEFT_FOR(block, weft_index_##name,                                                                  \
             (weft_runs_##name.count + (block).lanes - 1) / (block).lanes * (block).lanes               \
                 << weft_runs_##name.spread_log)                                                        \
        WEFT_DETAIL_LET(const weft_detail_run, weft_run_##name,                                         \
                        weft_detail_find_run(block, weft_runs_##name, weft_index_##name))               \
    WEFT_DETAIL_RUN_UNROLL                                                                              \
    for (weft_index weft_along_##name = weft_run_##name.first; weft_along_##name < weft_run_##name.end; \
         weft_along_##name += 1U << weft_runs_##name.gap_log)

#define WEFT_DETAIL_RUNS_ALONG_Z(block, name, width, height, depth) \
    weft_detail_plan_runs(block, width, height, depth, weft_detail_run_length_log(WEFT_DETAIL_VOLUME(name)))

#define WEFT_DETAIL_AT_POINT(x, y, z, x_value, y_value, z_value)                                  \
    for (weft_index x __attribute__((unused)) = (x_value), y __attribute__((unused)) = (y_value), \
                      z __attribute__((unused)) = (z_value), weft_inside_##x = 1;                 \
         weft_inside_##x; weft_inside_##x = 0)                                                    \
    WEFT_DETAIL_BODY_GUARD(x)

#ifndef WEFT_DETAIL_FOR_3D
#define WEFT_DETAIL_FOR_3D(block, x, y, z)                                                             \
    WEFT_DETAIL_EACH_RUN(                                                                              \
        block, x, WEFT_DETAIL_RUNS_ALONG_Z(block, x, weft_width_##x, weft_height_##x, weft_depth_##x)) \
    WEFT_DETAIL_AT_POINT(x, y, z, weft_run_##x.first_axis, weft_run_##x.second_axis, weft_along_##x)

#define WEFT_DETAIL_FOR_2D(block, x, y)                                                                    \
    WEFT_DETAIL_EACH_RUN(block, x, WEFT_DETAIL_RUNS_ALONG_Z(block, x, weft_width_##x, 1, weft_height_##x)) \
    WEFT_DETAIL_AT_POINT(x, y, weft_z_##x, weft_run_##x.first_axis, weft_along_##x, 0)
#endif

#define WEFT_DETAIL_LANES_3D(block, x, y, z) WEFT_DETAIL_FLATTENED(WEFT_LANES, block, x, y, z)

#endif
