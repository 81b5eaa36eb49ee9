/** The public functions that work on any resource: they check their arguments and pass on. */
#include "core/error.h"
#include "core/progress.h"
#include "memory/resource.h"

#include <string.h>

static weft_status check_pair(const weft_resource *resource, const weft_queue *queue) {
    if (!resource)
        return weft_fail(WEFT_ERROR_ARGUMENT, "the resource is NULL");
    if (queue && queue->device != resource->device)
        return weft_fail(WEFT_ERROR_ARGUMENT, "the resource '%s' is of the device %s, but the queue is of %s",
                         resource->label, weft_device_name(resource->device),
                         weft_device_name(queue->device));
    return resource->device->is_lost ? weft_device_check_usable(resource->device) : WEFT_OK;
}

weft_status weft_resource_allocate(weft_queue *queue, weft_resource *resource, size_t bytes,
                                   const weft_allocation_options *options, void **pointer) {
    WEFT_TRY(check_pair(resource, queue));
    if (!pointer)
        return weft_fail(WEFT_ERROR_ARGUMENT, "an allocation needs a place for its pointer");
    weft_allocation_options chosen = {0};
    if (options)
        WEFT_TRY(weft_options_read(&chosen, sizeof chosen, options));
    if (chosen.alignment & (chosen.alignment - 1))
        return weft_fail(WEFT_ERROR_ARGUMENT, "the alignment %zu is not a power of two", chosen.alignment);
    if (bytes > WEFT_LARGEST_BLOCK || chosen.alignment > WEFT_LARGEST_BLOCK)
        return weft_fail(WEFT_ERROR_MEMORY, "%zu bytes aligned to %zu are more than can be addressed", bytes,
                         chosen.alignment);
    if (bytes == 0) {
        *pointer = NULL;
        return WEFT_OK;
    }
    size_t alignment = chosen.alignment > WEFT_DEFAULT_ALIGNMENT ? chosen.alignment : WEFT_DEFAULT_ALIGNMENT;
    weft_request request = {.bytes = bytes, .alignment = alignment, .label = chosen.label, .queue = queue};
    return weft_resource_allocate_on(resource, &request, pointer);
}

static weft_status fail_not_live(const weft_resource *resource, const void *pointer) {
    return weft_fail(WEFT_ERROR_ARGUMENT, "%p is not a block of '%s', or has been freed already", pointer,
                     resource->label);
}

weft_status weft_resource_free(weft_queue *queue, weft_resource *resource, void *pointer) {
    WEFT_TRY(check_pair(resource, queue));
    weft_status status = pointer ? weft_resource_free_on(resource, queue, pointer) : WEFT_OK;
    if (status != WEFT_ERROR_ARGUMENT)
        return status;
    if (resource->type->refused_free)
        resource->type->refused_free(resource, pointer);
    return fail_not_live(resource, pointer);
}

weft_status weft_resource_retain(weft_resource *resource, void *pointer) {
    WEFT_TRY(check_pair(resource, NULL));
    pthread_mutex_lock(&resource->lock);
    weft_memory_block *block = weft_block_map_find(&resource->blocks, pointer);
    bool is_valid = block && (block->state == WEFT_BLOCK_LIVE || block->holds > 0);
    if (is_valid) {
        block->holds++;
        block->is_retained = true;
    }
    pthread_mutex_unlock(&resource->lock);
    if (!is_valid)
        return fail_not_live(resource, pointer);
    weft_resource_reference(resource);
    return WEFT_OK;
}

weft_status weft_resource_release(weft_resource *resource, void *pointer) {
    WEFT_TRY(check_pair(resource, NULL));
    pthread_mutex_lock(&resource->lock);
    weft_memory_block *block = weft_block_map_find(&resource->blocks, pointer);
    if (!block || block->holds == 0 || !block->is_retained) {
        pthread_mutex_unlock(&resource->lock);
        return weft_fail(WEFT_ERROR_ARGUMENT, "%p is not a retained block of '%s'", pointer, resource->label);
    }
    weft_resource_drop_hold_and_unlock(resource, block);
    weft_resource_unreference(resource, true);
    return WEFT_OK;
}

weft_status weft_resource_trim(weft_resource *resource, size_t keep_bytes) {
    WEFT_TRY(check_pair(resource, NULL));
    weft_device_collect_garbage(resource->device);
    weft_resource_shrink(resource, keep_bytes);
    return WEFT_OK;
}

void weft_resource_destroy(weft_resource *resource) {
    if (!resource || resource->is_device_owned || resource->device->is_lost)
        return;
    weft_device_collect_garbage(resource->device);
    weft_resource_unreference(resource, true);
}

weft_status weft_resource_describe(weft_resource *resource, weft_resource_info *info) {
    WEFT_TRY(check_pair(resource, NULL));
    if (!info || info->size < sizeof info->size)
        return weft_fail(WEFT_ERROR_ARGUMENT, "a description needs a weft_resource_info whose size is set");
    pthread_mutex_lock(&resource->lock);
    weft_resource_info whole = resource->statistics;
    pthread_mutex_unlock(&resource->lock);
    whole.size = info->size < sizeof whole ? info->size : sizeof whole;
    whole.device = resource->device;
    whole.label = resource->label;
    whole.kind = resource->kind;
    memcpy(info, &whole, whole.size);
    return WEFT_OK;
}

weft_device *weft_resource_device(const weft_resource *resource) {
    return resource ? resource->device : NULL;
}

weft_memory_kind weft_resource_kind(const weft_resource *resource) {
    return resource ? resource->kind : WEFT_MEMORY_DEVICE;
}
