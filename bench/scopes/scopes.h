#ifndef WEFT_BENCH_SCOPES_SCOPES_H
#define WEFT_BENCH_SCOPES_SCOPES_H

#include <weft/launch.h>

enum { LEDGER_BINS = 1024, LEDGER_SLOTS = 1024 };

/* Each block keeps its own, so that every scope is correct for the same work. */
typedef struct ledger {
    uint32_t counts[LEDGER_BINS], highest[LEDGER_BINS], slots[LEDGER_SLOTS];
    uint32_t entered, published;
    uint32_t padding[30]; /* keeps two blocks off one cache line */
} ledger;

/* Each block enters all `count` values: four atomics and two fences for each. */
#define ENTER(VALUE, POINTER, VIEW) \
    POINTER(ledger, ledgers)        \
    POINTER(const uint32_t, values) \
    VALUE(int32_t, count)
WEFT_DECLARE_KERNEL(enter_in_block, ENTER);
WEFT_DECLARE_KERNEL(enter_in_grid, ENTER);
WEFT_DECLARE_KERNEL(enter_in_device, ENTER);

/* At grid scope, with a second counter beside the first. Plain C may update both with one vector store. */
WEFT_DECLARE_KERNEL(enter_and_publish, ENTER);

enum { MOST_IN_LIST = 256 };
enum collective { COLLECTIVE_SCAN, COLLECTIVE_SUM, COLLECTIVE_MAX, COLLECTIVE_SORT };

/* A block copies each list of `length` values to shared memory, and puts it through a collective. */
#define DIGEST(VALUE, POINTER, VIEW) \
    POINTER(uint32_t, digests)       \
    POINTER(const uint32_t, values)  \
    VALUE(int32_t, lists)            \
    VALUE(int32_t, length)           \
    VALUE(int32_t, collective)
WEFT_DECLARE_KERNEL(digest_lists, DIGEST);

#endif
