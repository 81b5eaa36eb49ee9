#include "interop/sharing.h"

#include "core/backend.h"

#include <inttypes.h>

weft_status weft_lease_take(weft_resource *resource, void *block, weft_lease *lease) {
    WEFT_TRY(weft_resource_retain(resource, block));
    *lease = (weft_lease){resource, block};
    return WEFT_OK;
}

void weft_lease_end(weft_lease lease) {
    if (lease.block)
        (void)weft_resource_release(lease.resource, lease.block);
}

weft_status weft_export_begin(weft_queue *queue, const weft_table *table, weft_table_headers *headers) {
    WEFT_TRY(weft_table_read_headers(queue, table, headers));
    if (weft_detail_overflowed(&headers->table, table->capacity))
        return weft_fail(WEFT_ERROR_OVERFLOW,
                         "table '%s' overflowed, and a consumer could not tell that data are missing",
                         table->schema.name);
    return WEFT_OK;
}

weft_status weft_export_copy(weft_queue *queue, const weft_table *table, const weft_table_headers *headers,
                             weft_resource *resource, weft_table **copy) {
    weft_schema schema = table->schema;
    schema.layout = WEFT_SOA;
    uint64_t values[WEFT_MAX_JAGGED];
    for (uint32_t index = 0; index < table->jagged_count; index++)
        values[index] = headers->jagged[index].count;
    weft_table *made = NULL;
    WEFT_TRY(weft_table_allocate(NULL, resource, &schema, headers->table.count, values, &made));
    weft_status status = weft_table_copy_and_wait(queue, made, table);
    if (status == WEFT_OK)
        *copy = made;
    else
        weft_table_destroy(queue, made);
    return status;
}

weft_status weft_export_device_type(const weft_table *table, int32_t *type) {
    *type = table->device->backend->exchange_types[table->memory];
    if (*type)
        return WEFT_OK;
    if (!weft_table_is_in_host_memory(table))
        return weft_fail(WEFT_ERROR_UNAVAILABLE,
                         "consumers cannot use the device memory of %s; copy table '%s' to the host",
                         weft_device_name(table->device), table->schema.name);
    *type = WEFT_ON_CPU;
    return WEFT_OK;
}

/* The back end that has memory of this device type, and the kind of that memory; NULL if none has. */
static const weft_backend *find_backend(int32_t type, weft_memory_kind *kind) {
    for (const weft_backend *const *backend = weft_backends; type != 0 && *backend; backend++)
        for (*kind = 0; (int)*kind < WEFT_MEMORY_KIND_COUNT; (*kind)++)
            if ((*backend)->exchange_types[*kind] == type)
                return *backend;
    return NULL;
}

weft_status weft_import_check_device(const weft_queue *queue, int32_t type, int64_t number,
                                     bool *is_on_device) {
    *is_on_device = false;
    if (type == WEFT_ON_CPU)
        return WEFT_OK;
    weft_memory_kind kind = WEFT_MEMORY_HOST;
    const weft_backend *owner = find_backend(type, &kind);
    if (!owner)
        return weft_fail(WEFT_ERROR_UNAVAILABLE,
                         "data on a device of type %d cannot be imported: no back end reads that memory",
                         type);
    *is_on_device = kind == WEFT_MEMORY_DEVICE;
    if (*is_on_device &&
        (queue->device->backend->exchange_types[kind] != type || number != queue->device->index))
        return weft_fail(WEFT_ERROR_ARGUMENT, "the data are on %s:%" PRId64 ", but queue '%s' is on %s",
                         owner->name, number, queue->label, weft_device_name(queue->device));
    return WEFT_OK;
}

weft_status weft_import_wait(weft_queue *queue, int32_t type, void *event) {
    weft_memory_kind kind = WEFT_MEMORY_HOST;
    const weft_backend *owner = event ? find_backend(type, &kind) : NULL, *own = queue->device->backend;
    if (!owner)
        return WEFT_OK;
    if (own->exchange_types[kind] != type)
        return weft_fail(WEFT_ERROR_ARGUMENT,
                         "the array has an event of %s, which queue '%s' on %s cannot wait for", owner->name,
                         queue->label, weft_device_name(queue->device));
    WEFT_TRY(weft_device_check_usable(queue->device));
    return own->wait_exchanged_event(queue->device, event);
}
