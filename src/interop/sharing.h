/* What exports and imports have in common, whichever standard they follow. */
#ifndef WEFT_INTEROP_SHARING_H
#define WEFT_INTEROP_SHARING_H

#include "interop/abi.h"
#include "table/table.h"

/* Keeps a block, and with it the resource and the device, alive for a consumer. */
typedef struct weft_lease {
    weft_resource *resource;
    void *block;
} weft_lease;

weft_status weft_lease_take(weft_resource *resource, void *block, weft_lease *lease);
/* Takes one that is all zero. */
void weft_lease_end(weft_lease lease);

/* Waits for the queue and reads the table's headers. Refuses a table that overflowed. */
weft_status weft_export_begin(weft_queue *queue, const weft_table *table, weft_table_headers *headers);

/* A finished SoA copy of the live part of `table`. */
weft_status weft_export_copy(weft_queue *queue, const weft_table *table, const weft_table_headers *headers,
                             weft_resource *resource, weft_table **copy);

/* What the standards call the table's memory: WEFT_ON_CPU, or one of its back end's exchange types. */
weft_status weft_export_device_type(const weft_table *table, int32_t *type);

/* Fails unless the queue can read memory of this type and number. Says whether that takes the device. */
weft_status weft_import_check_device(const weft_queue *queue, int32_t type, int64_t number,
                                     bool *is_on_device);

/* Blocks until the producer's event, which is NULL or belongs to memory of this type, is complete. */
weft_status weft_import_wait(weft_queue *queue, int32_t type, void *event);

/* The numbers in an element of the field; for a struct, 1. */
static inline uint32_t weft_field_length(const weft_field *field) {
    return field->number_kind == WEFT_NUMBER_NONE ? 1 : field->size / field->number_size;
}

#endif
