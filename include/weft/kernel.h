/**
 * The kernel language, for files compiled by `weft cc`. A kernel's body describes one block; docs/kernels.md
 * has the rules.
 *
 *   WEFT_FOR(block, i, count) { }       spreads 0 .. count - 1 over all lanes of the grid; i is a weft_index
 *   WEFT_BLOCKS(block, i, count) { }    spreads it over blocks; all lanes of a block see the same i
 *   WEFT_LANES(block, i, count) { }     spreads it over this block's lanes; i has the type of count
 *   WEFT_ONCE(block) { }                runs on one lane of this block
 *   weft_barrier(block)                 what the block's lanes wrote before it, they all see after it
 *   weft_block_index(block), weft_block_count(block)          this block among the grid's, x fastest
 *   weft_block_coordinate(block, axis), weft_grid_extent(block, axis)   the same along axis 0, 1 or 2
 *
 *   weft_index                          a size or an index: uint64_t
 *   WEFT_FUNCTION                       marks a helper
 *   WEFT_GLOBAL, WEFT_SHARED            mark what a pointer points to
 *   WEFT_CONSTANT                       marks a constant table
 *   WEFT_TUNE(cpu, gpu)                 a constant: `gpu` on cuda and opencl, and `cpu` elsewhere
 */
#ifndef WEFT_KERNEL_H
#define WEFT_KERNEL_H

#include "launch.h"

enum { WEFT_DEFAULT_LANES = 256, WEFT_MAX_SHARED_BYTES = 47 * 1024 };

/** For a kernel that chooses its lanes and needs no block-shared memory. */
typedef struct weft_no_shared {
    char unused;
} weft_no_shared;

#include WEFT_DETAIL_TARGET_HEADER(block.h)
#include WEFT_DETAIL_TARGET_HEADER(for.h)
#ifdef WEFT_TARGET_DESCRIPTOR
#include "detail/descriptor.h"
#else
#include WEFT_DETAIL_TARGET_HEADER(entry.h)
#endif

/**
 * Defines a declared kernel whose blocks have `lanes` lanes (a multiple of 32, up to 1024) and, behind the
 * pointer `shared`, an uninitialised `shared_type` each.
 */
#define WEFT_KERNEL_WITH(name, block, arg, lanes, shared_type, shared)                            \
    WEFT_FUNCTION void weft_body_##name(weft_block, name##_arguments, WEFT_SHARED shared_type *); \
    WEFT_DETAIL_ENTRY(name, lanes, shared_type)                                                   \
    WEFT_FUNCTION void weft_body_##name(__attribute__((unused)) const weft_block block,           \
                                        __attribute__((unused)) const name##_arguments arg,       \
                                        __attribute__((unused)) WEFT_SHARED shared_type *const shared)

/** Defines a declared kernel. In the body that follows, `block` is its weft_block and `arg` its arguments. */
#define WEFT_KERNEL(name, block, arg) \
    WEFT_KERNEL_WITH(name, block, arg, WEFT_DEFAULT_LANES, weft_no_shared, weft_shared_)

#include "kernel/atomic.h"
#include "kernel/bits.h"
#include "kernel/collective.h"
#include "kernel/compact.h"
#include "kernel/debug.h"
#include "kernel/math.h"
#include "kernel/ranges.h"

#endif
