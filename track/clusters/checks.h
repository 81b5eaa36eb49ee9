/** Refuses events whose tables make no sense, and says which row is at fault. */
#ifndef TRACK_CLUSTERS_CHECKS_H
#define TRACK_CLUSTERS_CHECKS_H

#include "track/engine/stage.h"

/** The most cells or hits in an event. A real one has a few hundred thousand. */
enum { TRACK_MAX_EVENT_ROWS = 1 << 28 };

/** Checks the schema and the place of one table, which may be NULL, and gives its rows if it is not. */
weft_status track_check_table(const char *role, const weft_table *table, const weft_schema *schema,
                              uint64_t *rows);
/** Checks which tables the event has, their schemas and their lengths, but not their rows. */
weft_status track_check_tables(const track_context *context);
/** These go through every row, so they serve only where the host does so anyway, or after a kernel's alarm.
 */
weft_status track_check_cells(const track_context *context);
weft_status track_check_hits(const track_context *context);

#endif
