/* Every host allocation of the library, so that tests can count them and make them fail. */
#ifndef WEFT_CORE_HEAP_H
#define WEFT_CORE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Processors fetch lines in pairs, so data that different threads write is kept a pair apart. */
enum { WEFT_CACHE_LINE = 64, WEFT_LINE_PAIR = 128 };

/* On failure these return NULL with the error message set: return WEFT_ERROR_MEMORY. 0 bytes succeed. */

/* Zeroed. */
void *weft_heap_allocate(size_t bytes);
/* Zeroed, and checked for overflow. */
void *weft_heap_allocate_array(size_t count, size_t element_bytes);
/* Zeroed, and on cache lines of its own. */
void *weft_heap_allocate_lines(size_t bytes);
/* Not zeroed. `alignment` is a power of two. */
void *weft_heap_allocate_aligned(size_t bytes, size_t alignment);
/* As realloc, for what the first two gave. New elements are not zeroed. */
void *weft_heap_resize(void *pointer, size_t count, size_t element_bytes);
/* Takes NULL. */
void weft_heap_free(void *pointer);

/* For tests: the allocations ever made, and those not yet freed. */
uint64_t weft_heap_total_count(void);
int64_t weft_heap_live_count(void);

/* For tests: makes the nth attempt from now to get memory or a thread fail; 0 for none. */
void weft_inject_failure(uint64_t nth);
/* The same, but all later attempts fail too, until the next call of either. */
void weft_inject_shortage(uint64_t nth);
/* Whether that failure is still to come. */
bool weft_injection_is_pending(void);
/* Counts an attempt, and says whether it is the one to fail. */
bool weft_injection_strikes(void);

#endif
