/** A resource over the user's own allocator. */
#include "core/error.h"
#include "memory/resource.h"

typedef struct user_resource {
    weft_resource base;
    weft_allocator allocator;
} user_resource;

static weft_status obtain(weft_resource *resource, const weft_request *request, weft_memory_block *block) {
    const weft_allocator *allocator = &((user_resource *)resource)->allocator;
    block->pointer = allocator->allocate(allocator->context, block->capacity, request->alignment);
    if (!block->pointer)
        return weft_fail(WEFT_ERROR_MEMORY, "the allocator '%s' has no room for %zu bytes", resource->label,
                         block->capacity);
    if (weft_is_aligned(block->pointer, request->alignment))
        return WEFT_OK;
    allocator->free(allocator->context, block->pointer, block->capacity, request->alignment);
    return weft_fail(WEFT_ERROR_STATE, "the allocator '%s' gave a block that is not aligned to %zu bytes",
                     resource->label, request->alignment);
}

static void give_back(weft_resource *resource, weft_memory_block *block) {
    const weft_allocator *allocator = &((user_resource *)resource)->allocator;
    allocator->free(allocator->context, block->pointer, block->capacity, block->alignment);
    weft_resource_forget(resource, block);
}

static void destroy(weft_resource *resource) {
    const weft_allocator *allocator = &((user_resource *)resource)->allocator;
    if (allocator->destroy)
        allocator->destroy(allocator->context);
}

static const weft_resource_type user_type = {
    .obtain = obtain,
    .give_back = give_back,
    .defers_frees = true,
    .destroy = destroy,
};

weft_status weft_resource_create(weft_device *device, weft_memory_kind kind, const weft_allocator *allocator,
                                 weft_resource **resource) {
    WEFT_TRY(weft_memory_prepare(device, kind));
    weft_allocator chosen;
    WEFT_TRY(weft_options_read(&chosen, sizeof chosen, allocator));
    if (!chosen.allocate || !chosen.free || !resource)
        return weft_fail(WEFT_ERROR_ARGUMENT,
                         "a resource needs functions to allocate and to free, and a place for the result");
    weft_resource_description description = {.type = &user_type,
                                             .struct_bytes = sizeof(user_resource),
                                             .device = device,
                                             .kind = kind,
                                             .label = chosen.label ? chosen.label : "allocator"};
    WEFT_TRY(weft_resource_new(&description, resource));
    ((user_resource *)*resource)->allocator = chosen;
    return WEFT_OK;
}
