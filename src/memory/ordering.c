/**
 * Allocating and freeing on a queue, which may be recording a graph.
 *
 * A block freed during a recording is used by every launch of it, so the recording claims the block. When the
 * graph is recorded again, those claims lend their blocks to the same requests, and no node needs an update.
 */
#include "core/heap.h"
#include "memory/resource.h"

typedef struct weft_claim {
    weft_keepalive hold;
    weft_resource *resource;
    weft_memory_block *block;
    uint64_t serial; /**< the block's, when it was claimed: it changes when the block is lent */
} weft_claim;

static void release_claim(weft_keepalive *hold) {
    weft_claim *claim = (weft_claim *)hold;
    weft_resource *resource = claim->resource;
    weft_memory_block *block = claim->block;
    pthread_mutex_lock(&resource->lock);
    if (block->lender == claim)
        block->lender = NULL;
    hold->next = resource->spare_claims;
    resource->spare_claims = hold;
    weft_resource_drop_hold_and_unlock(resource, block);
    if (!resource->is_device_owned)
        weft_resource_unreference(resource);
}

static weft_claim *new_claim(weft_resource *resource) {
    weft_keepalive *spare = resource->spare_claims;
    if (!spare)
        return weft_heap_allocate(sizeof(weft_claim));
    resource->spare_claims = spare->next;
    return (weft_claim *)spare;
}

static weft_status free_into_graph(weft_resource *resource, weft_queue *queue, const void *pointer) {
    weft_sync_point sync_point = weft_sync_point_now(queue);
    pthread_mutex_lock(&resource->lock);
    weft_memory_block *block = weft_block_map_find(&resource->blocks, pointer);
    bool is_live = block && block->state == WEFT_BLOCK_LIVE;
    weft_claim *claim = is_live ? new_claim(resource) : NULL;
    if (!claim) {
        pthread_mutex_unlock(&resource->lock);
        return is_live ? WEFT_ERROR_MEMORY : WEFT_ERROR_ARGUMENT;
    }
    *claim = (weft_claim){
        .hold.release = release_claim, .resource = resource, .block = block, .serial = block->serial};
    if (!block->lender)
        block->sync_point = sync_point;
    block->holds++;
    weft_resource_put_and_unlock(resource, block);
    // A device outlives the holds of its graphs by itself, and a reference to it would be a cycle.
    if (!resource->is_device_owned)
        weft_resource_reference(resource);
    weft_queue_keep_alive(queue, &claim->hold);
    return WEFT_OK;
}

static bool can_lend(const weft_claim *claim, const weft_resource *resource, const weft_request *request) {
    if (claim->hold.release != release_claim || claim->resource != resource)
        return false;
    const weft_memory_block *block = claim->block;
    return claim->serial == block->serial && !block->is_retained && block->bytes == request->bytes &&
           weft_is_aligned(block->pointer, request->alignment) &&
           weft_sync_point_has_passed(block->sync_point);
}

static weft_memory_block *borrow(weft_resource *resource, const weft_request *request) {
    // Launches of one graph follow each other, but the host would write while the last is still running.
    if (resource->kind != WEFT_MEMORY_DEVICE)
        return NULL;
    const weft_claim *earliest = NULL;
    pthread_mutex_lock(&resource->lock);
    for (const weft_keepalive *hold = weft_queue_replaced_keepalives(request->queue); hold;
         hold = hold->next) {
        const weft_claim *claim = (const weft_claim *)hold;
        if (can_lend(claim, resource, request) && (!earliest || claim->serial < earliest->serial))
            earliest = claim;
    }
    if (earliest) {
        weft_resource_make_live(resource, request, earliest->block);
        earliest->block->lender = earliest;
    }
    pthread_mutex_unlock(&resource->lock);
    if (earliest && earliest->block->tools)
        weft_resource_tell_allocated(resource, earliest->block);
    return earliest ? earliest->block : NULL;
}

weft_status weft_resource_allocate_on(weft_resource *resource, weft_request *request, void **pointer) {
    weft_memory_block *block = NULL;
    if (request->queue && !weft_queue_runs_in_order(request->queue)) {
        block = weft_queue_is_recording(request->queue) ? borrow(resource, request) : NULL;
        request->queue = NULL;
    }
    if (!block)
        WEFT_TRY(weft_resource_take(resource, request, &block));
    *pointer = block->pointer;
    return WEFT_OK;
}

weft_status weft_resource_free_on(weft_resource *resource, weft_queue *queue, const void *pointer) {
    if (queue && weft_queue_is_recording(queue))
        return free_into_graph(resource, queue, pointer);
    return weft_resource_put(resource, weft_sync_point_now(queue), pointer) ? WEFT_OK : WEFT_ERROR_ARGUMENT;
}
