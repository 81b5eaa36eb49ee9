/* Scanning rows on CUDA. A warp brings up to 32 runs into shared memory, where each lane scans one. */
#ifndef WEFT_ALGORITHMS_ROWS_CUDA_SCAN_H
#define WEFT_ALGORITHMS_ROWS_CUDA_SCAN_H

#include "algorithms/rows/cuda/groups.h"
#include "algorithms/rows/kernels/levels.h"

enum { SCAN_WARPS = WEFT_SCAN_ROW_LANES / WARP, LOADS_IN_FLIGHT = 8 };

typedef word staged_run[WEFT_RUN + 1]; /* the spare keeps runs in different banks */

WEFT_FUNCTION staged_run *runs_of_warp(void) {
    __shared__ staged_run runs[SCAN_WARPS][WEFT_RUN];
    return runs[warp_in_block()];
}

/* Leaves each run scanned by itself in shared memory, and gives the sum of this lane's. */
WEFT_FUNCTION word stage_runs(uint32_t fold, const word *source, int count, bool is_inclusive) {
    staged_run *runs = runs_of_warp();
    const int lane = lane_in_warp();
    __syncwarp();
#pragma unroll 1
    for (int run = 0; run * WEFT_RUN < count; run += LOADS_IN_FLIGHT) {
#pragma unroll
        for (int i = run; i < run + LOADS_IN_FLIGHT; i++)
            runs[i][lane] = i * WEFT_RUN + lane < count ? source[i * WEFT_RUN + lane] : 0;
    }
    __syncwarp();
    word sum = 0;
    if (lane * WEFT_RUN < count) {
#pragma unroll
        for (int i = 0; i < WEFT_RUN; i++) {
            const word next = combine(fold, sum, runs[lane][i]);
            runs[lane][i] = is_inclusive ? next : sum;
            sum = next;
        }
    }
    __syncwarp();
    return sum;
}

WEFT_FUNCTION void store_runs(uint32_t fold, word *target, int count, word of_run, word before) {
    const staged_run *runs = runs_of_warp();
    word of_runs = 0;
#pragma unroll 4
    for (int run = 0; run * WEFT_RUN < count; run++) {
        if (run * WEFT_RUN + lane_in_warp() < count)
            target[run * WEFT_RUN + lane_in_warp()] =
                combine(fold, combine(fold, before, of_runs), runs[run][lane_in_warp()]);
        of_runs = combine(fold, of_runs, __shfl_sync(ALL_LANES, of_run, run));
    }
}

/* Scans at most a run. */
WEFT_FUNCTION void scan_in_lane(uint32_t fold, word *target, const word *source, int count,
                                bool is_inclusive) {
    word sum = 0;
#pragma unroll 1
    for (; count > 0; count -= LOADS_IN_FLIGHT, source += LOADS_IN_FLIGHT, target += LOADS_IN_FLIGHT) {
        word terms[LOADS_IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < LOADS_IN_FLIGHT; i++)
            terms[i] = i < count ? source[i] : 0;
#pragma unroll
        for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
            const word next = combine(fold, sum, terms[i]);
            if (i < count)
                target[i] = is_inclusive ? next : sum;
            sum = next;
        }
    }
}

WEFT_FUNCTION void scan_group(uint32_t fold, const row_arguments *arg, row own) {
    if (own.count <= WEFT_RUN)
        scan_in_lane(fold, target_of(arg, own), source_of(arg, own), own.count, arg->is_inclusive);
    FOR_LANES_WHERE(lane, own.count > WEFT_RUN) {
        const row other = row_of_lane(own, lane);
        const word of_run = stage_runs(fold, source_of(arg, other), other.count, arg->is_inclusive);
        store_runs(fold, target_of(arg, other), other.count, of_run, 0);
    }
}

/* Scans a tile from `before` if `writes`, and gives its own sum. */
WEFT_FUNCTION word scan_in_block(uint32_t fold, const row_arguments *arg, tile part, word before,
                                 bool writes) {
    __shared__ word of_warps[SCAN_WARPS];
    word of_tile = 0;
#pragma unroll 1
    for (uint32_t done = 0; done < part.count; done += SCAN_WARPS * WEFT_RUN_OF_RUNS) {
        const uint32_t first = part.first + done + warp_in_block() * WEFT_RUN_OF_RUNS;
        const int count = part_before(part.first + part.count, first, WEFT_RUN_OF_RUNS);
        const word of_run = stage_runs(fold, source_of(arg, part.whole) + first, count, arg->is_inclusive);
        word of_warp = 0, before_warp = 0;
#pragma unroll
        for (int run = 0; run < WEFT_RUN; run++)
            of_warp = combine(fold, of_warp, __shfl_sync(ALL_LANES, of_run, run));
        if (lane_in_warp() == 0)
            of_warps[warp_in_block()] = of_warp;
        __syncthreads();
#pragma unroll
        for (int warp = 0; warp < SCAN_WARPS; warp++) {
            before_warp = warp == warp_in_block() ? of_tile : before_warp;
            of_tile = combine(fold, of_tile, of_warps[warp]);
        }
        __syncthreads();
        if (writes)
            store_runs(fold, target_of(arg, part.whole) + first, count, of_run,
                       combine(fold, before, before_warp));
    }
    return of_tile;
}

WEFT_FUNCTION void scan_rows(weft_block block, const row_arguments *arg) {
    FOR_GROUPS(block, arg, first) {
        row own;
        take_row_of_lane(block, arg, first, &own);
        WITH_SUM(arg, scan_group, arg, own);
    }
}

/* Nothing comes after a row's last tile, so its sum is not needed. */
WEFT_FUNCTION void sum_tiles(weft_block, const row_arguments *arg) {
    if (arg->list->longest == 0)
        return;
    FOR_TILES(arg, entry) {
        const tile part = find_tile(arg, entry);
        if (is_last_tile(part))
            continue;
        const word sum = WITH_SUM(arg, scan_in_block, arg, part, 0, false);
        if (threadIdx.x == 0)
            ((word *)arg->partials)[entry] = sum;
    }
}

WEFT_FUNCTION void scan_tiles(weft_block, const row_arguments *arg) {
    FOR_TILES(arg, entry) {
        const tile part = find_tile(arg, entry);
        const word before = sum_before_tile(arg, arg->fold, part);
        WITH_SUM(arg, scan_in_block, arg, part, before, true);
    }
}

#endif
