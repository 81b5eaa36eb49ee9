/* Every kernel that works within rows. CUDA's use warps; elsewhere one lane has a row or a tile to itself. */
#include "algorithms/rows/kernels/rows.h"

/* The kernels' argument types differ only in name. In `call`, `common` points to them as row_arguments. */
#define ROW_KERNEL(name, gpu_lanes, call)                                      \
    WORD_KERNEL(name, WEFT_TUNE(WEFT_WARP_LANES, gpu_lanes), weft_no_shared) { \
        const union {                                                          \
            ARGUMENTS_OF(name) own;                                            \
            row_arguments common;                                              \
        } same = {arg};                                                        \
        const row_arguments *const common = &same.common;                      \
        call;                                                                  \
    }

#ifdef WEFT_TARGET_CUDA

#include "algorithms/rows/cuda/merge.h"
#include "algorithms/rows/cuda/reduce.h"
#include "algorithms/rows/cuda/scan.h"
#include "algorithms/rows/cuda/sort.h"

#define FOR_SORTING(sort, has_indices) sort(block, common, has_indices)
#define ONLY_ON_CUDA(call) call

#else

#include "algorithms/rows/kernels/in_lanes.h"

/* One kernel serves keys and pairs. */
#define FOR_SORTING(sort, has_indices) sort(block, common)
#define ONLY_ON_CUDA(call) (void)common

#endif

ROW_KERNEL(weft_reduce_rows_in_blocks, WEFT_ROW_LANES, ONLY_ON_CUDA(reduce_rows_in_blocks(common)))
ROW_KERNEL(weft_reduce_rows, WEFT_ROW_LANES, reduce_rows(block, common))
ROW_KERNEL(weft_reduce_row_tiles, WEFT_ROW_LANES, reduce_tiles(block, common))

ROW_KERNEL(weft_scan_rows, WEFT_SCAN_ROW_LANES, scan_rows(block, common))
ROW_KERNEL(weft_sum_row_tiles, WEFT_SCAN_ROW_LANES, sum_tiles(block, common))
ROW_KERNEL(weft_scan_row_tiles, WEFT_SCAN_ROW_LANES, scan_tiles(block, common))

ROW_KERNEL(weft_sort_rows, WEFT_ROW_LANES, FOR_SORTING(sort_rows, false))
ROW_KERNEL(weft_sort_row_tiles, WEFT_ROW_LANES, FOR_SORTING(sort_tiles, false))
ROW_KERNEL(weft_merge_row_tiles, WEFT_ROW_LANES, FOR_SORTING(merge_tiles, false))
ROW_KERNEL(weft_sort_rows_of_pairs, WEFT_ROW_LANES, ONLY_ON_CUDA(sort_rows(block, common, true)))
ROW_KERNEL(weft_sort_row_tiles_of_pairs, WEFT_ROW_LANES, ONLY_ON_CUDA(sort_tiles(block, common, true)))
ROW_KERNEL(weft_merge_row_tiles_of_pairs, WEFT_ROW_LANES, ONLY_ON_CUDA(merge_tiles(block, common, true)))
