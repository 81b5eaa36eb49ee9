/** A resource over memory that Weft does not own. The free ranges are the gaps between the pieces in use. */
#include "core/error.h"
#include "core/heap.h"
#include "memory/resource.h"

#include <string.h>

typedef struct piece {
    size_t begin, end;
} piece;

typedef struct wrapper {
    weft_resource base;
    char *memory;
    size_t bytes;
    weft_wrap_options options;
    piece *pieces; /**< in use, by address */
    size_t piece_count, piece_capacity;
} wrapper;

static bool make_room_for_piece(wrapper *self) {
    if (self->piece_count < self->piece_capacity)
        return true;
    size_t capacity = 2 * self->piece_capacity + 8;
    piece *pieces = weft_heap_resize(self->pieces, capacity, sizeof *pieces);
    if (!pieces)
        return false;
    self->pieces = pieces;
    self->piece_capacity = capacity;
    return true;
}

static weft_status cut_piece(wrapper *self, size_t bytes, size_t alignment, void **pointer) {
    if (!make_room_for_piece(self))
        return weft_fail(WEFT_ERROR_MEMORY, "out of host memory for the records of '%s'", self->base.label);
    for (size_t i = 0; i <= self->piece_count; i++) {
        size_t begin = i > 0 ? self->pieces[i - 1].end : 0;
        size_t gap_end = i < self->piece_count ? self->pieces[i].begin : self->bytes;
        begin += weft_padding_before(self->memory + begin, alignment);
        if (begin + bytes > gap_end)
            continue;
        memmove(&self->pieces[i + 1], &self->pieces[i], (self->piece_count++ - i) * sizeof(piece));
        self->pieces[i] = (piece){begin, begin + bytes};
        *pointer = self->memory + begin;
        return WEFT_OK;
    }
    return weft_fail(WEFT_ERROR_MEMORY, "'%s' (%zu bytes) has no gap for %zu bytes aligned to %zu",
                     self->base.label, self->bytes, bytes, alignment);
}

static weft_status obtain(weft_resource *resource, const weft_request *request, weft_memory_block *block) {
    pthread_mutex_lock(&resource->lock);
    weft_status status = cut_piece((wrapper *)resource, block->capacity, request->alignment, &block->pointer);
    pthread_mutex_unlock(&resource->lock);
    return status;
}

static void give_back(weft_resource *resource, weft_memory_block *block) {
    wrapper *self = (wrapper *)resource;
    size_t i = 0;
    pthread_mutex_lock(&resource->lock);
    while (self->memory + self->pieces[i].begin != block->pointer)
        i++;
    memmove(&self->pieces[i], &self->pieces[i + 1], (--self->piece_count - i) * sizeof(piece));
    pthread_mutex_unlock(&resource->lock);
    weft_resource_forget(resource, block);
}

static void destroy(weft_resource *resource) {
    wrapper *self = (wrapper *)resource;
    weft_heap_free(self->pieces);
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
    self->bytes = bytes;
    self->options = chosen;
    return WEFT_OK;
}
