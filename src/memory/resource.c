/** A resource's life, and the way of a block through it. */
#include "memory/resource.h"

#include "core/backend.h"
#include "core/error.h"
#include "core/heap.h"
#include "core/submit.h"
#include "core/tool/tool.h"
#include "memory/contents.h"

#include <inttypes.h>

weft_status weft_resource_new(const weft_resource_description *description, weft_resource **resource) {
    weft_resource *made = weft_heap_allocate_lines(description->struct_bytes),
                  *upstream = description->upstream;
    if (!made)
        return weft_fail(WEFT_ERROR_MEMORY, "out of host memory for the resource '%s'", description->label);
    made->type = description->type;
    made->upstream = upstream;
    made->device = upstream ? upstream->device : description->device;
    made->kind = upstream ? upstream->kind : description->kind;
    made->is_device_owned = description->is_device_owned;
    made->max_footprint = SIZE_MAX;
    atomic_init(&made->references, 1);
    pthread_mutex_init(&made->lock, NULL);
    weft_block_map_init(&made->blocks);
    weft_label_set(made->label, description->label, NULL, 0);
    if (!made->is_device_owned) {
        weft_device_retain(made->device);
        if (upstream)
            weft_resource_reference(upstream);
    }
    *resource = made;
    return WEFT_OK;
}

static void take_back_live_blocks(weft_resource *resource) {
    weft_memory_block *block = weft_block_map_next(&resource->blocks, NULL);
    while (block) {
        weft_memory_block *next = weft_block_map_next(&resource->blocks, block);
        if (block->state == WEFT_BLOCK_LIVE)
            weft_resource_put(resource, (weft_sync_point){0}, block->pointer);
        block = next;
    }
}

void weft_resource_delete(weft_resource *resource) {
    if (!resource)
        return;
    weft_resource_await(resource);
    if (resource->type->closing)
        resource->type->closing(resource);
    take_back_live_blocks(resource);
    weft_resource_await(resource);
    weft_resource_shed(resource, 0);
    if (resource->type->destroy)
        resource->type->destroy(resource);

    while (resource->spare_records.oldest)
        weft_heap_free(weft_block_list_pop(&resource->spare_records));
    while (resource->spare_claims) {
        weft_keepalive *claim = resource->spare_claims;
        resource->spare_claims = claim->next;
        weft_heap_free(claim);
    }
    weft_block_map_destroy(&resource->blocks);
    pthread_mutex_destroy(&resource->lock);
    if (!resource->is_device_owned) {
        if (resource->upstream)
            weft_resource_unreference(resource->upstream);
        weft_device_release(resource->device);
    }
    weft_heap_free(resource);
}

void weft_resource_reference(weft_resource *resource) {
    if (resource->is_device_owned)
        weft_device_retain(resource->device);
    else
        atomic_fetch_add(&resource->references, 1);
}

void weft_resource_unreference(weft_resource *resource) {
    if (resource->is_device_owned)
        weft_device_release(resource->device);
    else if (atomic_fetch_sub(&resource->references, 1) == 1)
        weft_resource_delete(resource);
}

static void raise_peak(uint64_t *peak, uint64_t value) {
    if (value > *peak)
        *peak = value;
}

void weft_resource_make_live(weft_resource *resource, const weft_request *request, weft_memory_block *block) {
    weft_resource_info *statistics = &resource->statistics;
    block->state = WEFT_BLOCK_LIVE;
    block->bytes = request->bytes;
    block->is_retained = false;
    block->is_for_resource = request->is_for_resource;
    block->tools = weft_tools_now();
    block->serial = statistics->allocations++;
    *block->label = '\0';
    if (request->label)
        weft_label_set(block->label, request->label, NULL, 0);
    statistics->live_blocks++;
    statistics->live_bytes += request->bytes;
    raise_peak(&statistics->peak_live_bytes, statistics->live_bytes);
}

static weft_memory_block *reuse(weft_resource *resource, const weft_request *request) {
    if (!resource->type->reuse)
        return NULL;
    pthread_mutex_lock(&resource->lock);
    weft_memory_block *block = resource->type->reuse(resource, request);
    if (block)
        weft_resource_make_live(resource, request, block);
    pthread_mutex_unlock(&resource->lock);
    return block;
}

static weft_status fail_past_limit(const weft_resource *resource, size_t bytes, uint64_t footprint) {
    return weft_fail(WEFT_ERROR_MEMORY,
                     "%zu more bytes do not fit in '%s': it holds %" PRIu64 " of at most %zu", bytes,
                     resource->label, footprint, resource->max_footprint);
}

/** Counts `capacity` into the footprint before it is obtained, so that threads cannot pass the cap together.
 */
static weft_status reserve(weft_resource *resource, size_t capacity, weft_memory_block **record) {
    pthread_mutex_lock(&resource->lock);
    uint64_t footprint = resource->statistics.footprint;
    bool fits = capacity <= resource->max_footprint - footprint;
    if (fits) {
        *record = resource->spare_records.oldest ? weft_block_list_pop(&resource->spare_records)
                                                 : weft_heap_allocate(sizeof **record);
        resource->statistics.footprint += *record ? capacity : 0;
    }
    pthread_mutex_unlock(&resource->lock);
    if (!fits)
        return fail_past_limit(resource, capacity, footprint);
    if (!*record)
        return weft_fail(WEFT_ERROR_MEMORY, "out of host memory for a block's record in '%s'",
                         resource->label);
    return WEFT_OK;
}

static weft_status obtain(weft_resource *resource, const weft_request *request, size_t capacity,
                          weft_memory_block **obtained) {
    weft_memory_block *block = NULL;
    WEFT_TRY(reserve(resource, capacity, &block));
    *block = (weft_memory_block){.capacity = capacity, .alignment = request->alignment};
    weft_status status = resource->type->obtain(resource, request, block);

    pthread_mutex_lock(&resource->lock);
    if (status == WEFT_OK) {
        resource->statistics.upstream_allocations++;
        raise_peak(&resource->statistics.peak_footprint, resource->statistics.footprint);
        weft_block_map_add(&resource->blocks, block);
        weft_resource_make_live(resource, request, block);
        *obtained = block;
    } else {
        resource->statistics.footprint -= capacity;
        weft_block_list_append(&resource->spare_records, block);
    }
    pthread_mutex_unlock(&resource->lock);
    return status;
}

/** Gives back what has awaited a sync_point that has now passed. */
static void collect(weft_resource *resource) {
    weft_block_list idle = {0};
    const weft_timeline *busy = NULL;
    pthread_mutex_lock(&resource->lock);
    for (weft_memory_block *block = resource->awaiting.oldest, *next = NULL; block; block = next) {
        next = block->next;
        if (busy && block->sync_point.timeline == busy)
            continue;
        if (weft_sync_point_has_passed(block->sync_point))
            weft_block_list_append(&idle, weft_block_list_remove(&resource->awaiting, block));
        else
            busy = block->sync_point.timeline;
    }
    pthread_mutex_unlock(&resource->lock);
    while (idle.oldest)
        resource->type->give_back(resource, weft_block_list_pop(&idle));
}

void weft_resource_shed(weft_resource *resource, size_t keep_bytes) {
    collect(resource);
    if (resource->type->trim)
        resource->type->trim(resource, keep_bytes);
}

void weft_resource_await(weft_resource *resource) {
    pthread_mutex_lock(&resource->lock);
    weft_block_list awaiting = resource->awaiting;
    resource->awaiting = (weft_block_list){0};
    pthread_mutex_unlock(&resource->lock);
    while (awaiting.oldest) {
        weft_memory_block *block = weft_block_list_pop(&awaiting);
        weft_sync_point_wait(block->sync_point);
        resource->type->give_back(resource, block);
    }
    if (resource->type->await_cache)
        resource->type->await_cache(resource);
}

/** Tries ever more costly ways to find room: dropping the idle cache, waiting for queues, and not rounding
 * up. */
static weft_status obtain_under_pressure(weft_resource *resource, const weft_request *request,
                                         size_t capacity, weft_memory_block **block) {
    weft_resource_shed(resource, 0);
    weft_status status = obtain(resource, request, capacity, block);
    if (status != WEFT_ERROR_MEMORY)
        return status;
    weft_resource_await(resource);
    weft_device_collect_garbage(resource->device);
    *block = reuse(resource, request);
    if (*block)
        return WEFT_OK;
    weft_resource_shed(resource, 0);
    status = obtain(resource, request, capacity, block);
    if (status == WEFT_ERROR_MEMORY && capacity > request->bytes)
        status = obtain(resource, request, request->bytes, block);
    return status;
}

static weft_status grow(weft_resource *resource, const weft_request *request, weft_memory_block **block) {
    const weft_resource_type *type = resource->type;
    size_t capacity = type->capacity_for ? type->capacity_for(request->bytes) : request->bytes;
    if (request->bytes > resource->max_footprint)
        return weft_fail(WEFT_ERROR_MEMORY, "%zu bytes do not fit in '%s', which is limited to %zu",
                         request->bytes, resource->label, resource->max_footprint);
    if (type->defers_frees)
        collect(resource);
    weft_status status = obtain(resource, request, capacity, block);
    if (status == WEFT_ERROR_MEMORY && (type->defers_frees || type->trim))
        return obtain_under_pressure(resource, request, capacity, block);
    return status;
}

static void tell_backend(const weft_resource *resource, const weft_memory_block *block, bool is_freed) {
    const weft_backend *backend = resource->device->backend;
    if (backend->note_allocation && !block->is_for_resource)
        backend->note_allocation(resource->device, &(weft_allocation_note){block->pointer, block->bytes,
                                                                           block->label, block, is_freed});
}

weft_status weft_resource_take(weft_resource *resource, const weft_request *request,
                               weft_memory_block **block) {
    *block = reuse(resource, request);
    if (!*block)
        WEFT_TRY(grow(resource, request, block));
    if ((*block)->tools)
        weft_resource_tell_allocated(resource, *block);
    weft_status status = WEFT_OK;
    if (resource->poisons)
        status =
            weft_contents_fill(resource, request->queue, (*block)->pointer, WEFT_POISON_BYTE, request->bytes);
    if (status == WEFT_OK)
        tell_backend(resource, *block, false);
    else
        weft_resource_put(resource, (weft_sync_point){0}, (*block)->pointer);
    return status;
}

static void retire_and_unlock(weft_resource *resource, weft_memory_block *block) {
    const weft_resource_type *type = resource->type;
    block->state = WEFT_BLOCK_FREE;
    tell_backend(resource, block, true);
    if (type->keep && type->keep(resource, block)) {
        pthread_mutex_unlock(&resource->lock);
        return;
    }
    weft_block_map_remove(&resource->blocks, block);
    if (type->defers_frees)
        weft_block_list_append(&resource->awaiting, block);
    pthread_mutex_unlock(&resource->lock);
    if (type->defers_frees)
        collect(resource);
    else
        type->give_back(resource, block);
}

void weft_resource_put_and_unlock(weft_resource *resource, weft_memory_block *block) {
    resource->statistics.live_blocks--;
    resource->statistics.live_bytes -= block->bytes;
    block->lender = NULL;
    block->state = WEFT_BLOCK_HELD;
    block->holds++;
    if (block->tools) {
        pthread_mutex_unlock(&resource->lock);
        weft_resource_tell_freed(resource, block);
        pthread_mutex_lock(&resource->lock);
    }
    weft_resource_drop_hold_and_unlock(resource, block);
}

void weft_resource_drop_hold_and_unlock(weft_resource *resource, weft_memory_block *block) {
    if (--block->holds == 0 && block->state == WEFT_BLOCK_HELD)
        retire_and_unlock(resource, block);
    else
        pthread_mutex_unlock(&resource->lock);
}

bool weft_resource_put(weft_resource *resource, weft_sync_point sync_point, const void *pointer) {
    pthread_mutex_lock(&resource->lock);
    weft_memory_block *block = weft_block_map_find(&resource->blocks, pointer);
    if (!block || block->state != WEFT_BLOCK_LIVE) {
        pthread_mutex_unlock(&resource->lock);
        return false;
    }
    // Without a new sync_point the old one stands: the owner before this one may still be at work.
    if (sync_point.timeline)
        block->sync_point = sync_point;
    weft_resource_put_and_unlock(resource, block);
    return true;
}

void weft_resource_forget(weft_resource *resource, weft_memory_block *block) {
    pthread_mutex_lock(&resource->lock);
    resource->statistics.footprint -= block->capacity;
    resource->statistics.upstream_frees++;
    weft_block_list_append(&resource->spare_records, block);
    pthread_mutex_unlock(&resource->lock);
}

weft_status weft_resource_obtain_upstream(weft_resource *resource, const weft_request *request,
                                          weft_memory_block *block) {
    weft_request passed_on = *request;
    weft_memory_block *source = NULL;
    passed_on.bytes = block->capacity;
    passed_on.is_for_resource = true;
    WEFT_TRY(weft_resource_take(resource->upstream, &passed_on, &source));
    block->pointer = source->pointer;
    return WEFT_OK;
}

void weft_resource_give_back_upstream(weft_resource *resource, weft_memory_block *block) {
    weft_resource_put(resource->upstream, block->sync_point, block->pointer);
    weft_resource_forget(resource, block);
}
