/* The baseline of a block's sort. */
#ifndef WEFT_BENCH_SCOPES_SORTS_H
#define WEFT_BENCH_SCOPES_SORTS_H

#include <stdint.h>

/* Sorts the keys stably with their places, and gives the sum of the middle key and its place. */
uint32_t scopes_median(const uint32_t *keys, int32_t length);

#endif
