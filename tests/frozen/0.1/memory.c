#include "program.h"

static void stack_resources(void) {
    weft_resource *limit = NULL, *pool = NULL, *debug = NULL;
    OK(weft_limit_create(weft_driver_resource(device, WEFT_MEMORY_PINNED), 64 << 20, NULL, &limit));
    OK(weft_pool_create(limit, &(weft_pool_options){.size = sizeof(weft_pool_options), .label = "pool"},
                        &pool));
    OK(weft_debug_create(pool, NULL, &debug));
    EXPECT(weft_resource_device(debug) == device);
    EXPECT(strcmp(weft_memory_kind_name(weft_resource_kind(debug)), "pinned") == 0);

    uint64_t driver_calls = weft_driver_allocation_count(device);
    void *block = NULL;
    EXPECT(weft_resource_allocate(queue, pool, 128 << 20, NULL, &block) == WEFT_ERROR_MEMORY);
    weft_allocation_options options = {.size = sizeof options, .alignment = 4096, .label = "block"};
    OK(weft_resource_allocate(queue, debug, 100, &options, &block));
    EXPECT((uintptr_t)block % 4096 == 0 && weft_driver_allocation_count(device) > driver_calls);
    EXPECT(weft_resource_check_leaks(debug) == WEFT_ERROR_STATE);
    OK(weft_resource_retain(debug, block));
    OK(weft_resource_free(queue, debug, block));
    OK(weft_resource_release(debug, block));
    OK(weft_queue_wait(queue));
    OK(weft_debug_check(debug));
    weft_resource_destroy(debug);

    OK(weft_resource_trim(pool, 0));
    weft_resource_info info = {.size = sizeof info};
    OK(weft_resource_describe(pool, &info));
    EXPECT(info.live_bytes == 0 && info.peak_live_bytes >= 100 && strcmp(info.label, "pool") == 0);
    weft_resource_destroy(pool);
    weft_resource_destroy(limit);
}

static void *allocate_counted(void *context, size_t bytes, size_t alignment) {
    ++*(int *)context;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void free_counted(void *context, void *pointer, size_t bytes, size_t alignment) {
    (void)bytes, (void)alignment;
    ++*(int *)context;
    free(pointer);
}

static void *allocate_and_free(weft_resource *resource) {
    void *block = NULL;
    OK(weft_resource_allocate(NULL, resource, 16, NULL, &block));
    OK(weft_resource_free(NULL, resource, block));
    return block;
}

static void bring_own_memory(void) {
    int calls = 0;
    weft_allocator allocator = {
        .size = sizeof allocator, .context = &calls, .allocate = allocate_counted, .free = free_counted};
    weft_resource *resource = NULL;
    OK(weft_resource_create(device, WEFT_MEMORY_HOST, &allocator, &resource));
    allocate_and_free(resource);
    weft_resource_destroy(resource);
    EXPECT(calls == 2);

    static _Alignas(WEFT_DEFAULT_ALIGNMENT) char arena[4096];
    OK(weft_resource_wrap(device, WEFT_MEMORY_HOST, arena, sizeof arena, NULL, &resource));
    EXPECT(allocate_and_free(resource) == arena);
    weft_resource_destroy(resource);
}

static void run(void) {
    stack_resources();
    bring_own_memory();
    weft_memory_kind kind = WEFT_MEMORY_DEVICE;
    OK(weft_device_locate(device, allocate_and_free(weft_default_pool(device, WEFT_MEMORY_HOST)), &kind));
    EXPECT(kind == WEFT_MEMORY_HOST);
}
