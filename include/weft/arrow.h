/**
 * Tables through Apache Arrow's C Data and C Device Data interfaces, as a record batch (a struct array). Take
 * the structs' definitions from the Arrow library that you use. Each call waits for `queue`, and returns when
 * done.
 */
#ifndef WEFT_ARROW_H
#define WEFT_ARROW_H

#include "table.h"

struct ArrowSchema;
struct ArrowArray;
struct ArrowDeviceArray;

typedef struct weft_arrow_options {
    size_t size;
    bool packs_lists; /**< copy jagged columns into plain lists, for consumers that lack list views */
} weft_arrow_options;

/**
 * Exports the live rows in host memory, and the scalars as metadata. An SoA table that the host can read is
 * not copied, except for its booleans, so later writes to it show. The memory stays until the consumer
 * releases the array, on any thread, whatever becomes of the table and its device. A table that overflowed is
 * refused.
 */
WEFT_API weft_status weft_arrow_export(weft_queue *queue, const weft_table *table,
                                       const weft_arrow_options *options, struct ArrowSchema *schema,
                                       struct ArrowArray *array);

/**
 * The same, but the data stay where they are: on the CPU or in CUDA's device, pinned or managed memory. Other
 * device memory is WEFT_ERROR_UNAVAILABLE. The data are ready, so there is no event.
 */
WEFT_API weft_status weft_arrow_export_device(weft_queue *queue, const weft_table *table,
                                              const weft_arrow_options *options, struct ArrowSchema *schema,
                                              struct ArrowDeviceArray *array);

/**
 * Replaces the table's contents with a copy of a record batch, and grows it to fit. Columns are matched by
 * name, and others ignored. A missing column, a null or another type is an error that names the column. The
 * batch is only borrowed: the caller still releases it.
 */
WEFT_API weft_status weft_arrow_import(weft_queue *queue, weft_table *table, const struct ArrowSchema *schema,
                                       const struct ArrowArray *array);

/** The same, for data on the CPU or on the queue's CUDA device. It waits for the array's event. */
WEFT_API weft_status weft_arrow_import_device(weft_queue *queue, weft_table *table,
                                              const struct ArrowSchema *schema,
                                              const struct ArrowDeviceArray *array);

#endif
