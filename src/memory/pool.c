/** The queue-aware pool: whole blocks in size classes, either idle or in the backlog of the queue that freed
 * them. */
#include "core/backend.h"
#include "core/heap.h"
#include "core/queue.h"
#include "memory/sanitizer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Four classes for each doubling waste at most a fifth of a block.
enum {
    SMALLEST_BITS = 8,
    STEP_BITS = 2,
    STEPS = 1 << STEP_BITS,
    CLASS_COUNT = (WEFT_LARGEST_BLOCK_BITS - SMALLEST_BITS) * STEPS + 1,
};

typedef struct backlog {
    weft_sync_point newest;
    size_t count;
    weft_block_list classes[CLASS_COUNT];
} backlog;

typedef struct pool {
    weft_resource base;
    size_t cached_bytes;
    backlog *backlogs; /**< by the index of the timeline */
    size_t backlog_count;
    weft_block_list idle[CLASS_COUNT];
} pool;

static size_t class_bytes(size_t size_class) {
    return (STEPS + size_class % STEPS) << (SMALLEST_BITS - STEP_BITS + size_class / STEPS);
}

static size_t largest_class_within(size_t bytes) {
    size_t bits = 63 - (size_t)__builtin_clzll(bytes);
    return (bits - SMALLEST_BITS) * STEPS + (bytes >> (bits - STEP_BITS)) % STEPS;
}

static size_t smallest_class_for(size_t bytes) {
    return bytes <= class_bytes(0) ? 0 : largest_class_within(bytes - 1) + 1;
}

static size_t capacity_for(size_t bytes) {
    return class_bytes(smallest_class_for(bytes));
}

static void make_idle(pool *self, size_t size_class, weft_memory_block *block) {
    block->sync_point = (weft_sync_point){0};
    weft_sanitizer_forbid(&self->base, block->pointer, block->capacity);
    weft_block_list_append(&self->idle[size_class], block);
}

static void settle_class(pool *self, backlog *log, size_t size_class) {
    weft_block_list *list = &log->classes[size_class];
    while (list->oldest && weft_sync_point_has_passed(list->oldest->sync_point)) {
        log->count--;
        make_idle(self, size_class, weft_block_list_pop(list));
    }
}

static void settle(pool *self) {
    for (size_t i = 0; i < self->backlog_count; i++)
        for (size_t size_class = 0; self->backlogs[i].count > 0 && size_class < CLASS_COUNT; size_class++)
            settle_class(self, &self->backlogs[i], size_class);
}

static bool add_backlogs(pool *self, size_t count) {
    backlog *backlogs = weft_heap_resize(self->backlogs, count, sizeof *backlogs);
    if (!backlogs)
        return false;
    memset(&backlogs[self->backlog_count], 0, (count - self->backlog_count) * sizeof *backlogs);
    self->backlogs = backlogs;
    self->backlog_count = count;
    return true;
}

static bool add_to_backlog(pool *self, size_t size_class, weft_memory_block *block) {
    size_t index = block->sync_point.timeline->index;
    if (index >= self->backlog_count && !add_backlogs(self, 2 * index + 1))
        return false;
    backlog *log = &self->backlogs[index];
    if (block->sync_point.position >= log->newest.position)
        log->newest = block->sync_point;
    log->count++;
    weft_block_list_append(&log->classes[size_class], block);
    return true;
}

static bool keep(weft_resource *resource, weft_memory_block *block) {
    pool *self = (pool *)resource;
    if (block->capacity < class_bytes(0))
        return false;
    size_t size_class = largest_class_within(block->capacity);
    if (!block->sync_point.timeline)
        make_idle(self, size_class, block);
    else if (!add_to_backlog(self, size_class, block))
        return false;
    self->cached_bytes += block->capacity;
    // A block can be forbidden only once its queue has passed, so under the sanitizer it pays to ask early.
    if (weft_sanitizer_watches(resource))
        settle(self);
    return true;
}

/** The newest is the likeliest to be in a cache. */
static weft_memory_block *take_aligned(weft_block_list *list, size_t alignment) {
    for (weft_memory_block *block = list->newest; block; block = block->previous)
        if (weft_is_aligned(block->pointer, alignment))
            return weft_block_list_remove(list, block);
    return NULL;
}

static weft_memory_block *find_block(pool *self, const weft_request *request) {
    size_t size_class = smallest_class_for(request->bytes);
    const weft_timeline *timeline = request->queue ? weft_timeline_find(request->queue) : NULL;
    size_t own = timeline ? timeline->index : SIZE_MAX;
    weft_memory_block *block = NULL;
    if (own < self->backlog_count && self->base.kind == WEFT_MEMORY_DEVICE) {
        block = take_aligned(&self->backlogs[own].classes[size_class], request->alignment);
        if (block) {
            self->backlogs[own].count--;
            return block;
        }
    }
    block = take_aligned(&self->idle[size_class], request->alignment);
    // Asking a queue may be a call to the driver. Its own comes first, so that threads keep their blocks.
    size_t first = own < self->backlog_count ? own : 0;
    for (size_t i = 0; !block && i < self->backlog_count; i++) {
        settle_class(self, &self->backlogs[(first + i) % self->backlog_count], size_class);
        block = take_aligned(&self->idle[size_class], request->alignment);
    }
    return block;
}

static weft_memory_block *reuse(weft_resource *resource, const weft_request *request) {
    pool *self = (pool *)resource;
    weft_memory_block *block = find_block(self, request);
    if (block) {
        self->cached_bytes -= block->capacity;
        weft_sanitizer_allow(resource, block->pointer, request->bytes);
    }
    return block;
}

static weft_status obtain(weft_resource *resource, const weft_request *request, weft_memory_block *block) {
    // Upstream sees the pool as the owner, and must give a block that the pool may hand to any queue.
    weft_request own = {.alignment = request->alignment, .label = resource->label};
    WEFT_TRY(weft_resource_obtain_upstream(resource, &own, block));
    weft_sanitizer_forbid(resource, (char *)block->pointer + request->bytes,
                          block->capacity - request->bytes);
    return WEFT_OK;
}

static void give_back(weft_resource *resource, weft_memory_block *block) {
    weft_sanitizer_allow(resource, block->pointer, block->capacity);
    weft_resource_give_back_upstream(resource, block);
}

static void trim(weft_resource *resource, size_t keep_bytes) {
    pool *self = (pool *)resource;
    weft_block_list surplus = {0};
    pthread_mutex_lock(&resource->lock);
    settle(self);
    for (size_t size_class = CLASS_COUNT; size_class-- > 0;) {
        while (self->cached_bytes > keep_bytes && self->idle[size_class].oldest) {
            weft_memory_block *block = weft_block_list_pop(&self->idle[size_class]);
            self->cached_bytes -= block->capacity;
            weft_block_map_remove(&resource->blocks, block);
            weft_block_list_append(&surplus, block);
        }
    }
    pthread_mutex_unlock(&resource->lock);
    while (surplus.oldest)
        give_back(resource, weft_block_list_pop(&surplus));
}

static void await_cache(weft_resource *resource) {
    const pool *self = (pool *)resource;
    pthread_mutex_lock(&resource->lock);
    for (size_t i = 0; i < self->backlog_count; i++) {
        if (self->backlogs[i].count == 0)
            continue;
        weft_sync_point newest = self->backlogs[i].newest;
        pthread_mutex_unlock(&resource->lock);
        weft_sync_point_wait(newest);
        pthread_mutex_lock(&resource->lock);
    }
    pthread_mutex_unlock(&resource->lock);
}

static void destroy(weft_resource *resource) {
    weft_heap_free(((pool *)resource)->backlogs);
}

static const weft_resource_type pool_type = {
    .obtain = obtain,
    .give_back = give_back,
    .capacity_for = capacity_for,
    .keep = keep,
    .reuse = reuse,
    .trim = trim,
    .await_cache = await_cache,
    .destroy = destroy,
};

weft_status weft_pool_create(weft_resource *upstream, const weft_pool_options *options,
                             weft_resource **pool) {
    if (!upstream || !pool)
        return weft_fail(WEFT_ERROR_ARGUMENT, "a pool needs an upstream resource and a place for the result");
    weft_pool_options chosen;
    WEFT_TRY(weft_options_read(&chosen, sizeof chosen, options));
    weft_resource_description description = {.type = &pool_type,
                                             .struct_bytes = sizeof(struct pool),
                                             .upstream = upstream,
                                             .label = chosen.label ? chosen.label : "pool"};
    WEFT_TRY(weft_resource_new(&description, pool));
    (*pool)->max_footprint = chosen.max_bytes ? chosen.max_bytes : SIZE_MAX;
    (*pool)->poisons = chosen.poison;
    return WEFT_OK;
}

weft_status weft_default_pool_create(weft_resource *driver, weft_resource **pool) {
    char label[WEFT_LABEL_BYTES];
    (void)snprintf(label, sizeof label, "%s pool", weft_memory_kind_name(driver->kind));
    weft_resource_description description = {.type = &pool_type,
                                             .struct_bytes = sizeof(struct pool),
                                             .upstream = driver,
                                             .label = label,
                                             .is_device_owned = true};
    WEFT_TRY(weft_resource_new(&description, pool));
    const char *poison = getenv("WEFT_POISON");
    (*pool)->poisons =
        (poison && *poison && strcmp(poison, "0") != 0) || driver->device->backend->poisons_memory;
    return WEFT_OK;
}
