/* Histograms. A block counts in its own memory if the bins fit there, and adds that to the result. */
#ifndef WEFT_ALGORITHMS_KERNELS_HISTOGRAM_H
#define WEFT_ALGORITHMS_KERNELS_HISTOGRAM_H

#include "algorithms/kernels/words.h"

enum { HISTOGRAM_BATCH = WEFT_TUNE(256, 2048), HISTOGRAM_FLUSH = 1 << 30 };

typedef struct histogram_shared {
    int32_t bins[HISTOGRAM_BATCH]; /* found apart from the counting, in a loop that vectorises */
    uint32_t counts[WEFT_SHARED_BINS + 1];
} histogram_shared;

typedef ARGUMENTS_OF(weft_count_bins) histogram_arguments;

/* What is outside the range goes to the bin past the last. */
WEFT_FUNCTION int32_t bin_of(histogram_arguments arg, word bits) {
    const double number = arg.is_real     ? (double)real_of(bits)
                          : arg.is_signed ? (double)(signed_word)bits
                                          : (double)bits;
    const double scaled = (number - arg.low) * arg.factor,
                 bin = arg.divisor == 1 ? scaled : scaled / arg.divisor;
    const double last = arg.bins - 1, inside = bin < last ? bin : last;
    return (int32_t)((int)(number >= arg.low) & (int)(number < arg.high) ? inside : last + 1);
}

/* Where a block counts by itself. On a CPU, block-shared and global memory take the same pointers. */
WEFT_FUNCTION WEFT_SHARED uint32_t *own_counts_of(weft_block block, WEFT_SHARED histogram_shared *shared,
                                                  histogram_arguments arg) {
#if LANES_ARE_A_LOOP
    if (arg.own_counts)
        return arg.own_counts + weft_block_index(block) * (uint64_t)(arg.bins + 1);
#else
    (void)block, (void)arg;
#endif
    return shared->counts;
}

WEFT_FUNCTION bool has_own_counts(histogram_arguments arg) {
    return arg.bins <= WEFT_SHARED_BINS || (LANES_ARE_A_LOOP && arg.own_counts);
}

WEFT_FUNCTION void count_batch(weft_block block, WEFT_SHARED histogram_shared *shared,
                               histogram_arguments arg, uint64_t first, int32_t count) {
    WEFT_SHARED uint32_t *own = own_counts_of(block, shared, arg);
    if (arg.reads_bytes) {
        WEFT_LANES(block, i, count) {
            shared->bins[i] = bin_of(arg, word_at(arg.source, true, first + i));
        }
    } else {
        WEFT_LANES(block, i, count) {
            shared->bins[i] = bin_of(arg, word_at(arg.source, false, first + i));
        }
    }
    weft_barrier(block);
    WEFT_LANES(block, i, count) {
        const int32_t bin = shared->bins[i];
        if (has_own_counts(arg))
            weft_atomic_add(&own[bin], 1U, WEFT_BLOCK, WEFT_RELAXED);
        else if (bin < arg.bins)
            weft_atomic_add(&arg.counts[bin], (uint64_t)1, WEFT_GRID, WEFT_RELAXED);
    }
    weft_barrier(block);
}

WORD_KERNEL(weft_count_bins, WEFT_DEFAULT_LANES, histogram_shared) {
    const stretch strip = strip_of_block(block, weft_length_of(arg.count, arg.live));
    WEFT_SHARED uint32_t *own = own_counts_of(block, shared, arg);
    const int32_t own_bins = has_own_counts(arg) ? arg.bins : 0;
    for (uint64_t start = strip.first; start < strip.end; start += HISTOGRAM_FLUSH) {
        WEFT_LANES(block, bin, own_bins + 1) {
            own[bin] = 0;
        }
        const uint64_t end = weft_min(start + HISTOGRAM_FLUSH, strip.end);
        for (uint64_t first = start; first < end; first += HISTOGRAM_BATCH)
            count_batch(block, shared, arg, first, part_before(end, first, HISTOGRAM_BATCH));
        WEFT_LANES(block, bin, own_bins) {
            if (own[bin])
                weft_atomic_add(&arg.counts[bin], (uint64_t)own[bin], WEFT_GRID, WEFT_RELAXED);
        }
        weft_barrier(block);
    }
}

#endif
