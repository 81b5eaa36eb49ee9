/** Writes a table as a CSV file that appears whole or not at all. */
#ifndef TRACK_WRITER_H
#define TRACK_WRITER_H

#include "support/file.h"

#include <weft/table.h>

/**
 * Writes the table's columns of plain numbers under their names, but does not put the file in place. Row i is
 * the table's row `order[i]`, or with NULL its row i. Discard the file even after a failure.
 */
weft_status track_csv_draft(atomic_file *file, const char *path, const weft_table *table,
                            const uint32_t *order);
weft_status track_csv_commit(atomic_file *file, const char *path);

/** Both of those. */
weft_status track_csv_write(const char *path, const weft_table *table);

#endif
