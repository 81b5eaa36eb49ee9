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
    if (table->device->backend == &weft_cuda_backend && table->memory != WEFT_MEMORY_HOST)
        *type = table->memory == WEFT_MEMORY_DEVICE   ? WEFT_ON_CUDA
                : table->memory == WEFT_MEMORY_PINNED ? WEFT_ON_CUDA_PINNED
                                                      : WEFT_ON_CUDA_MANAGED;
    else if (weft_table_is_in_host_memory(table))
        *type = WEFT_ON_CPU;
    else
        return weft_fail(WEFT_ERROR_UNAVAILABLE,
                         "consumers cannot use the device memory of %s; copy table '%s' to the host",
                         weft_device_name(table->device), table->schema.name);
    return WEFT_OK;
}

weft_status weft_import_check_device(const weft_queue *queue, int32_t type, int64_t number,
                                     bool *is_on_device) {
    *is_on_device = type == WEFT_ON_CUDA;
    if (type == WEFT_ON_CPU || type == WEFT_ON_CUDA_PINNED || type == WEFT_ON_CUDA_MANAGED)
        return WEFT_OK;
    if (type != WEFT_ON_CUDA)
        return weft_fail(WEFT_ERROR_UNAVAILABLE,
                         "data on a device of type %d cannot be imported, only from the CPU and CUDA", type);
    if (queue->device->backend != &weft_cuda_backend || number != queue->device->index)
        return weft_fail(WEFT_ERROR_ARGUMENT, "the data are on cuda:%" PRId64 ", but queue '%s' is on %s",
                         number, queue->label, weft_device_name(queue->device));
    return WEFT_OK;
}
