/** Atomics and fences for kernels. Include <weft/kernel.h>, not this file.
 *
 * `pointer` is a naturally aligned address in global or block-shared memory, of a 32- or 64-bit integer, a
 * float or a double. `scope` and `order` are constant expressions. Every argument is evaluated once.
 * docs/scopes.md says how to choose them. */
#include "../kernel.h" /* which includes this file in its turn */

#ifndef WEFT_KERNEL_ATOMIC_H
#define WEFT_KERNEL_ATOMIC_H

/* Scopes: who else may touch the address, or must see the order. */
#define WEFT_BLOCK 1  /**< the lanes of this block */
#define WEFT_GRID 2   /**< the blocks of this launch */
#define WEFT_DEVICE 3 /**< other launches on this device */
#define WEFT_SYSTEM 4 /**< the host and other devices */

/* Orders, as in C11. No value is also a scope, so swapped arguments do not compile. */
#define WEFT_RELAXED 16
#define WEFT_ACQUIRE 17
#define WEFT_RELEASE 18
#define WEFT_ACQ_REL 19
#define WEFT_SEQ_CST 20

#define WEFT_DETAIL_IS_SCOPE(scope) ((scope) >= WEFT_BLOCK && (scope) <= WEFT_SYSTEM)
#define WEFT_DETAIL_IS_ORDER(order) ((order) >= WEFT_RELAXED && (order) <= WEFT_SEQ_CST)
#define WEFT_DETAIL_IS_LOAD_ORDER(order) \
    (WEFT_DETAIL_IS_ORDER(order) && (order) != WEFT_RELEASE && (order) != WEFT_ACQ_REL)
#define WEFT_DETAIL_IS_STORE_ORDER(order) \
    (WEFT_DETAIL_IS_ORDER(order) && (order) != WEFT_ACQUIRE && (order) != WEFT_ACQ_REL)

/* Build with -DWEFT_WIDEN_SCOPES to turn block and grid scopes into WEFT_DEVICE, and so measure what the
 * narrow ones save. */
#ifdef WEFT_WIDEN_SCOPES
#define WEFT_DETAIL_SCOPE(scope) ((scope) == WEFT_BLOCK || (scope) == WEFT_GRID ? WEFT_DEVICE : (scope))
#else
#define WEFT_DETAIL_SCOPE(scope) (scope)
#endif

/* Each target defines the five WEFT_DETAIL_TARGET_ macros used below. */
#include WEFT_DETAIL_TARGET_HEADER(atomic.h)

/** Returns the value. The order is relaxed, acquire or seq_cst. */
#define weft_atomic_load(pointer, scope, order) \
    WEFT_DETAIL_TARGET_LOAD(pointer, WEFT_DETAIL_SCOPE(scope), order)

/** Stores `value`. The order is relaxed, release or seq_cst. */
#define weft_atomic_store(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_STORE(pointer, value, WEFT_DETAIL_SCOPE(scope), order)

/** Stores `desired` if the bits at `pointer` are those of `expected`, and returns the old value either way.
 * It never fails spuriously. A failed exchange is a load, with the acquiring half of `order`. */
#define weft_atomic_compare_exchange(pointer, expected, desired, scope, order) \
    WEFT_DETAIL_TARGET_COMPARE_EXCHANGE(pointer, expected, desired, WEFT_DETAIL_SCOPE(scope), order)

/** These return the old value. Integers wrap, signed ones too. */
#define weft_atomic_exchange(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_UPDATE(weft_fetch_exchange, pointer, value, WEFT_DETAIL_SCOPE(scope), order)
#define weft_atomic_add(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_UPDATE(weft_fetch_add, pointer, value, WEFT_DETAIL_SCOPE(scope), order)
#define weft_atomic_subtract(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_UPDATE(weft_fetch_subtract, pointer, value, WEFT_DETAIL_SCOPE(scope), order)

/** These return the old value. -0.0 is below +0.0. A NaN counts as missing: it replaces nothing, and any
 * number replaces it. The final value is therefore the same in any order of arrival. */
#define weft_atomic_min(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_UPDATE(weft_fetch_min, pointer, value, WEFT_DETAIL_SCOPE(scope), order)
#define weft_atomic_max(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_UPDATE(weft_fetch_max, pointer, value, WEFT_DETAIL_SCOPE(scope), order)

/** These return the old value, and take integers only. */
#define weft_atomic_and(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_UPDATE(weft_fetch_and, pointer, value, WEFT_DETAIL_SCOPE(scope), order)
#define weft_atomic_or(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_UPDATE(weft_fetch_or, pointer, value, WEFT_DETAIL_SCOPE(scope), order)
#define weft_atomic_xor(pointer, value, scope, order) \
    WEFT_DETAIL_TARGET_UPDATE(weft_fetch_xor, pointer, value, WEFT_DETAIL_SCOPE(scope), order)

/** Orders the calling lane's memory accesses as seen within `scope`. It waits for no other lane. */
#define weft_fence(scope, order) WEFT_DETAIL_TARGET_FENCE(WEFT_DETAIL_SCOPE(scope), order)

#endif
