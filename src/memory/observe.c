/** Describing blocks to tools, and to a back end that checks accesses. */
#include "core/backend.h"
#include "core/tool/tool.h"
#include "memory/resource.h"

static weft_allocation describe(const weft_resource *resource, const weft_memory_block *block) {
    return (weft_allocation){
        .size = sizeof(weft_allocation),
        .pointer = block->pointer,
        .bytes = block->bytes,
        .kind = resource->kind,
        .label = block->label,
        .resource = resource->label,
        .device = resource->device->info.name,
        .is_on_gpu = resource->device->info.is_gpu,
        .is_from_driver = resource->type->is_driver,
        .is_for_resource = block->is_for_resource,
        .last_activity = weft_last_activity(),
    };
}

void weft_resource_tell_allocated(const weft_resource *resource, const weft_memory_block *block) {
    weft_allocation allocation = describe(resource, block);
    WEFT_TELL_TOOLS(block->tools, allocated, tool->context, &allocation)
}

void weft_resource_tell_freed(const weft_resource *resource, const weft_memory_block *block) {
    weft_allocation allocation = describe(resource, block);
    WEFT_TELL_TOOLS(block->tools, freed, tool->context, &allocation)
}

void weft_resource_tell_backend(const weft_resource *resource, const weft_memory_block *block,
                                bool is_freed) {
    if (!block->is_for_resource)
        resource->device->backend->note_allocation(
            resource->device,
            &(weft_allocation_note){block->pointer, block->bytes, block->label, block, is_freed});
}
