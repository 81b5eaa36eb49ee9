/* Every kernel that depends on the size of an element. */
#include "algorithms/kernels/histogram.h"
#include "algorithms/kernels/reduce.h"
#include "algorithms/kernels/scan.h"
#include "algorithms/kernels/select.h"
#include "algorithms/kernels/sort.h"

/* A kernel that only CUDA devices are asked to run. */
#ifdef WEFT_TARGET_CUDA
#include "algorithms/cuda/scan.h"
#include "algorithms/cuda/select.h"
#include "algorithms/cuda/sort.h"
#define CUDA_KERNEL(name, lanes, call)         \
    WORD_KERNEL(name, lanes, weft_no_shared) { \
        call;                                  \
    }
#else
#define CUDA_KERNEL(name, lanes, call)         \
    WORD_KERNEL(name, lanes, weft_no_shared) { \
    }
#endif

CUDA_KERNEL(weft_scan_tiles, WEFT_SCAN_LANES, scan_tile(&arg))
CUDA_KERNEL(weft_select_tiles, WEFT_SELECT_LANES, select_tile((const select_arguments *)&arg))
CUDA_KERNEL(weft_take_census, WEFT_CENSUS_LANES, take_census(&arg))
CUDA_KERNEL(weft_sweep_keys, WEFT_SWEEP_LANES, sweep_tile<uint32_t>((const sweep_arguments *)&arg, false))
CUDA_KERNEL(weft_sweep_pairs, WEFT_SWEEP_LANES, sweep_tile<uint32_t>(&arg, true))
CUDA_KERNEL(weft_sweep_many_keys, WEFT_SWEEP_LANES,
            sweep_tile<uint64_t>((const sweep_arguments *)&arg, false))
CUDA_KERNEL(weft_sweep_many_pairs, WEFT_SWEEP_LANES,
            sweep_tile<uint64_t>((const sweep_arguments *)&arg, true))
