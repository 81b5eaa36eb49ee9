/**
 * Columns as DLPack tensors. Take the structs' definitions from DLPack's own header. A column of numbers has
 * the shape (rows), one of arrays (rows, length), and one of structs (rows, size) in bytes. Each call waits
 * for `queue`, and returns when done.
 */
#ifndef WEFT_DLPACK_H
#define WEFT_DLPACK_H

#include "table.h"

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/**
 * Exports the live rows of a column, on the CPU or on CUDA; other device memory is WEFT_ERROR_UNAVAILABLE.
 * SoA and AoS columns are shared, and may be written; a tiled one is copied, and flagged so. The memory stays
 * until the tensor's deleter is called, on any thread, once no work uses it. A table that overflowed is
 * refused.
 */
WEFT_API weft_status weft_dlpack_export(weft_queue *queue, weft_table *table, const char *column,
                                        struct DLManagedTensorVersioned **tensor);

/** The same, for consumers from before DLPack 1.0. */
WEFT_API weft_status weft_dlpack_export_unversioned(weft_queue *queue, weft_table *table, const char *column,
                                                    struct DLManagedTensor **tensor);

/**
 * Copies a tensor of any strides, on the CPU or on the queue's CUDA device, into a column. It needs the
 * column's type and the table's rows; a table with no rows is first given that many, all zero. The tensor
 * must be ready for work on `queue`. It is only borrowed: the caller still calls its deleter.
 */
WEFT_API weft_status weft_dlpack_import(weft_queue *queue, weft_table *table, const char *column,
                                        const struct DLManagedTensorVersioned *tensor);

/** The same, for producers from before DLPack 1.0. */
WEFT_API weft_status weft_dlpack_import_unversioned(weft_queue *queue, weft_table *table, const char *column,
                                                    const struct DLManagedTensor *tensor);

#endif
