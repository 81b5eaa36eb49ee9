/*
 * Which bytes of an allocation hold something: those that have been written, less the rows that a table had
 * before it last became smaller. A row past a table's size that was written since then is fine to read, for a
 * program may fill rows first and set the size afterwards.
 */
#ifndef WEFT_BACKENDS_CHECK_WATCH_CONTENTS_H
#define WEFT_BACKENDS_CHECK_WATCH_CONTENTS_H

#include "../memory.h"
#include "access.h"

/* All of these take a region with an allocation. Those that give a bool give false for lack of memory. */

/* The allocation holds a table with this capacity. */
bool weft_contents_note_table(const weft_check_region *region, uint64_t capacity, uint64_t command);

/* Before a command first touches the allocation, and after it has finished: looks whether a table shrank. */
void weft_contents_visit(const weft_check_region *region, uint64_t command);

bool weft_contents_note_write(const weft_check_region *region, const void *address, size_t bytes);

/* One copy has written the whole allocation. If that is a table, only the rows within its size have come. */
void weft_contents_note_whole_copy(const weft_check_region *region);

/* A rehearsal's store is undone, but shows that on a GPU these bytes would hold something. */
bool weft_contents_note_rehearsed_write(const weft_check_region *region, const void *address, size_t bytes);
bool weft_contents_were_rehearsed(const weft_check_region *region, const void *address, size_t bytes);

typedef enum weft_contents_verdict {
    WEFT_CONTENTS_PRESENT,
    WEFT_CONTENTS_NEVER_WRITTEN,
    WEFT_CONTENTS_PAST_SIZE,
} weft_contents_verdict;

weft_contents_verdict weft_contents_judge_read(const weft_check_work *work, const weft_check_region *region,
                                               const void *address, size_t bytes);

/* The rows that the allocation's table holds now. */
uint64_t weft_contents_rows(const weft_check_region *region);

#endif
