/** A resource over memory that Weft does not own. The free ranges are the gaps between the pieces in use. */
#include "core/error.h"
#include "core/heap.h"
#include "memory/range_tree.h"
#include "memory/resource.h"

_Static_assert(WEFT_DEFAULT_ALIGNMENT == 1 << WEFT_LEAST_ALIGNMENT_BITS &&
                   WEFT_LEAST_ALIGNMENT_BITS + WEFT_ALIGNMENT_COUNT > WEFT_LARGEST_BLOCK_BITS,
               "the tree must know every alignment that a request can have");

typedef struct wrapper {
    weft_resource base;
    char *memory;
    weft_wrap_options options;
    weft_range_tree pieces; /**< in use; a block's `origin` is its range */
} wrapper;

static weft_status obtain(weft_resource *resource, const weft_request *request, weft_memory_block *block) {
    wrapper *self = (wrapper *)resource;
    weft_range *piece = weft_heap_allocate(sizeof *piece);
    if (!piece)
        return weft_fail(WEFT_ERROR_MEMORY, "out of host memory for the records of '%s'", resource->label);
    pthread_mutex_lock(&resource->lock);
    const bool fits = weft_range_tree_place(&self->pieces, piece, block->capacity, request->alignment);
    pthread_mutex_unlock(&resource->lock);
    if (!fits) {
        weft_heap_free(piece);
        return weft_fail(WEFT_ERROR_MEMORY, "'%s' (%zu bytes) has no gap for %zu bytes aligned to %zu",
                         resource->label, resource->max_footprint, block->capacity, request->alignment);
    }
    block->origin = piece;
    block->pointer = self->memory + (piece->begin - self->pieces.begin);
    return WEFT_OK;
}

static void give_back(weft_resource *resource, weft_memory_block *block) {
    pthread_mutex_lock(&resource->lock);
    weft_range_tree_remove(&((wrapper *)resource)->pieces, block->origin);
    pthread_mutex_unlock(&resource->lock);
    weft_heap_free(block->origin);
    weft_resource_forget(resource, block);
}

static void destroy(weft_resource *resource) {
    const wrapper *self = (wrapper *)resource;
    if (self->options.release)
        self->options.release(self->options.context);
}

static const weft_resource_type wrapper_type = {
    .obtain = obtain,
    .give_back = give_back,
    .defers_frees = true,
    .destroy = destroy,
};

weft_status weft_resource_wrap(weft_device *device, weft_memory_kind kind, void *memory, size_t bytes,
                               const weft_wrap_options *options, weft_resource **resource) {
    WEFT_TRY(weft_memory_prepare(device, kind));
    if ((!memory && bytes > 0) || !resource)
        return weft_fail(WEFT_ERROR_ARGUMENT, "wrapping needs memory and a place for the result");
    if (bytes > WEFT_LARGEST_BLOCK || bytes > UINTPTR_MAX - (uintptr_t)memory)
        return weft_fail(WEFT_ERROR_RANGE, "%zu bytes at %p do not fit in the address space", bytes, memory);
    weft_wrap_options chosen;
    WEFT_TRY(weft_options_read(&chosen, sizeof chosen, options));
    weft_resource_description description = {.type = &wrapper_type,
                                             .struct_bytes = sizeof(wrapper),
                                             .device = device,
                                             .kind = kind,
                                             .label = chosen.label ? chosen.label : "wrapped memory"};
    WEFT_TRY(weft_resource_new(&description, resource));
    wrapper *self = (wrapper *)*resource;
    self->base.max_footprint = bytes;
    self->memory = memory;
    self->pieces = (weft_range_tree){.begin = (uintptr_t)memory, .end = (uintptr_t)memory + bytes};
    self->options = chosen;
    return WEFT_OK;
}
