#include "memory/contents.h"

#include "core/backend.h"
#include "core/error.h"
#include "core/heap.h"
#include "core/progress.h"

#include <weft/queue.h>

#include <string.h>

bool weft_contents_are_on_host(const weft_resource *resource) {
    return resource->kind != WEFT_MEMORY_DEVICE || resource->device->backend->runs_on_host;
}

static weft_status start(const weft_resource *resource, weft_queue **queue) {
    // Refused here, and not at the wait, so that nothing is left queued on memory that the caller then frees.
    WEFT_TRY(weft_check_may_block());
    *queue = resource->own_queue;
    return *queue ? WEFT_OK : weft_queue_create(resource->device, NULL, queue);
}

static weft_status finish(const weft_resource *resource, weft_queue *queue, weft_status queued) {
    weft_status status = queued == WEFT_OK ? weft_queue_wait(queue) : queued;
    if (queue != resource->own_queue)
        weft_queue_destroy(queue);
    else if (status != WEFT_OK)
        weft_queue_finish(queue);
    return status;
}

weft_status weft_contents_fill(const weft_resource *resource, weft_queue *queue, void *target, uint8_t byte,
                               size_t bytes) {
    if (queue && resource->kind == WEFT_MEMORY_DEVICE)
        return weft_fill(queue, target, byte, bytes);
    if (weft_contents_are_on_host(resource)) {
        memset(target, byte, bytes);
        return WEFT_OK;
    }
    WEFT_TRY(start(resource, &queue));
    return finish(resource, queue, weft_fill(queue, target, byte, bytes));
}

static size_t find_other(const uint8_t *source, uint8_t byte, size_t bytes) {
    size_t offset = 0;
    while (offset < bytes && source[offset] == byte)
        offset++;
    return offset;
}

weft_status weft_contents_find_other(const weft_resource *resource, const void *source, uint8_t byte,
                                     size_t bytes, size_t *offset) {
    if (weft_contents_are_on_host(resource)) {
        *offset = find_other(source, byte, bytes);
        return WEFT_OK;
    }
    uint8_t *copy = weft_heap_allocate(bytes);
    if (!copy)
        return weft_fail(WEFT_ERROR_MEMORY, "out of host memory for a copy of %zu bytes", bytes);
    weft_queue *queue = NULL;
    weft_status status = start(resource, &queue);
    if (status == WEFT_OK)
        status = finish(resource, queue, weft_copy(queue, copy, source, bytes));
    if (status == WEFT_OK)
        *offset = find_other(copy, byte, bytes);
    weft_heap_free(copy);
    return status;
}
