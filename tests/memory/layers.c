/* Each type of resource, and what they all promise. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct own_heap {
    int live, destroyed;
    size_t skew;
} own_heap;

static void *own_allocate(void *context, size_t bytes, size_t alignment) {
    own_heap *heap = context;
    void *memory = NULL;
    if (bytes > MIB || posix_memalign(&memory, alignment, bytes + heap->skew) != 0)
        return NULL;
    heap->live++;
    return (char *)memory + heap->skew;
}

static void own_free(void *context, void *pointer, size_t bytes, size_t alignment) {
    own_heap *heap = context;
    heap->live -= bytes > 0 && alignment >= WEFT_DEFAULT_ALIGNMENT;
    free((char *)pointer - heap->skew);
}

static void own_destroy(void *context) {
    ((own_heap *)context)->destroyed++;
}

static weft_resource *new_own_resource(own_heap *heap) {
    weft_allocator allocator = {sizeof allocator, "mine", heap, own_allocate, own_free, own_destroy};
    weft_resource *resource = NULL;
    assert_ok(weft_resource_create(test_device, WEFT_MEMORY_HOST, &allocator, &resource));
    return resource;
}

static void expect_common_promises(weft_resource *resource) {
    const size_t alignments[] = {0, 256, 4096, 1, 4096};
    void *blocks[5];
    for (size_t i = 0; i < 5; i++) {
        weft_allocation_options options = {.size = sizeof options, .alignment = alignments[i]};
        assert_ok(weft_resource_allocate(test_queue, resource, 1, &options, &blocks[i]));
        assert_int_equal((uintptr_t)blocks[i] % (alignments[i] > 256 ? alignments[i] : 256), 0);
        assert_ok(weft_copy(test_queue, blocks[i], &"abcde"[i], 1));
    }
    for (size_t i = 0; i < 5; i++) {
        assert_true(holds_only(test_queue, blocks[i], (uint8_t)('a' + i), 1));
        assert_ok(weft_resource_free(test_queue, resource, blocks[i]));
    }
    assert_fails(weft_resource_free(test_queue, resource, blocks[4]), WEFT_ERROR_ARGUMENT, "freed already");

    void *nothing = &nothing;
    assert_ok(weft_resource_allocate(test_queue, resource, 0, NULL, &nothing));
    assert_ok(weft_fill(test_queue, nothing, 1, 0));
    assert_ok(weft_copy(test_queue, nothing, nothing, 0));
    assert_ok(weft_resource_free(test_queue, resource, nothing));
    assert_fails(weft_resource_allocate(test_queue, resource, SIZE_MAX, NULL, &nothing), WEFT_ERROR_MEMORY,
                 "bytes");
    assert_null(nothing);
    weft_resource_destroy(resource);
}

TEST(every_resource_honours_alignments_and_zero_bytes) {
    for (weft_memory_kind kind = WEFT_MEMORY_DEVICE; kind <= WEFT_MEMORY_MANAGED; kind++) {
        if (!has_kind(kind))
            continue;
        weft_resource *pool = weft_default_pool(test_device, kind), *layer = NULL;
        expect_common_promises(weft_driver_resource(test_device, kind));
        expect_common_promises(pool);
        assert_ok(weft_limit_create(pool, KIB, NULL, &layer));
        expect_common_promises(layer);
        assert_ok(weft_debug_create(pool, NULL, &layer));
        expect_common_promises(layer);
        char *memory = allocate(pool, NULL, MIB);
        assert_ok(weft_resource_wrap(test_device, kind, memory + 1, MIB - 1, NULL, &layer));
        expect_common_promises(layer);
        assert_ok(weft_free(test_queue, memory));
    }
    own_heap heap = {0};
    expect_common_promises(new_own_resource(&heap));
    assert_int_equal(heap.live, 0);
    assert_int_equal(heap.destroyed, 1);
}

TEST(a_limit_counts_live_bytes) {
    weft_resource *limit = NULL;
    weft_limit_options options = {.size = sizeof options, .label = "budget"};
    assert_ok(weft_limit_create(weft_default_pool(test_device, WEFT_MEMORY_DEVICE), 1000, &options, &limit));
    void *first = allocate(limit, test_queue, 600), *more = NULL;
    assert_fails(weft_resource_allocate(test_queue, limit, 401, NULL, &more), WEFT_ERROR_MEMORY,
                 "'budget': it holds 600 of at most 1000");
    void *second = allocate(limit, test_queue, 400);
    assert_ok(weft_resource_free(test_queue, limit, first));
    assert_ok(weft_resource_free(test_queue, limit, second));
    assert_ok(weft_resource_free(test_queue, limit, allocate(limit, test_queue, 1000)));
    weft_resource_destroy(limit);
}

TEST(the_users_memory_is_freed_only_once_the_queue_has_passed) {
    require_asynchronous_device();
    own_heap heap = {0};
    weft_resource *resource = new_own_resource(&heap);
    void *block = allocate(resource, test_queue, KIB);
    gate busy;
    gate_close(&busy, test_queue);
    assert_ok(weft_resource_free(test_queue, resource, block));
    int live_while_busy = heap.live;
    gate_open(&busy);
    assert_int_equal(live_while_busy, 1);
    assert_ok(weft_resource_trim(resource, 0));
    assert_int_equal(heap.live, 0);
    weft_resource_destroy(resource);
}

TEST(a_faulty_allocator_is_reported) {
    own_heap heap = {.skew = 8};
    weft_resource *resource = new_own_resource(&heap);
    void *block = NULL;
    assert_fails(weft_resource_allocate(NULL, resource, 1, NULL, &block), WEFT_ERROR_STATE, "not aligned");
    assert_fails(weft_resource_allocate(NULL, resource, MIB + 1, NULL, &block), WEFT_ERROR_MEMORY, "'mine'");
    assert_int_equal(heap.live, 0);
    weft_resource_destroy(resource);
}

TEST(wrapped_memory_is_cut_up_joined_again_and_released) {
    static _Alignas(256) char memory[KIB];
    own_heap heap = {0};
    weft_wrap_options options = {.size = sizeof options, .release = own_destroy, .context = &heap};
    weft_resource *wrapper = NULL;
    assert_ok(weft_resource_wrap(test_device, WEFT_MEMORY_HOST, memory, KIB, &options, &wrapper));
    for (size_t i = 0; i < 4; i++)
        assert_ptr_equal(allocate(wrapper, NULL, 200), memory + 256 * i);
    void *block = NULL;
    assert_fails(weft_resource_allocate(NULL, wrapper, 1, NULL, &block), WEFT_ERROR_MEMORY, "no gap");
    assert_ok(weft_resource_free(test_queue, wrapper, memory + 256));
    assert_ok(weft_resource_free(test_queue, wrapper, memory + 512));
    assert_ptr_equal(allocate(wrapper, NULL, 512), memory + 256);
    assert_int_equal(heap.destroyed, 0);
    weft_resource_destroy(wrapper);
    assert_int_equal(heap.destroyed, 1);
}

static void note_report(void *context, const char *message) {
    (void)snprintf(context, KIB, "%s", message);
}

static weft_resource *new_debug_layer(char *last_report) {
    weft_debug_options options = {.size = sizeof options, .report = note_report};
    options.context = last_report;
    weft_resource *debug = NULL;
    assert_ok(weft_debug_create(weft_default_pool(test_device, WEFT_MEMORY_DEVICE), &options, &debug));
    return debug;
}

static void expect_write_found(weft_resource *debug, char *place, const char *words) {
    assert_ok(weft_fill(test_queue, place, 0, 1));
    assert_ok(weft_queue_wait(test_queue));
    assert_fails(weft_debug_check(debug), WEFT_ERROR_STATE, words);
    assert_ok(weft_debug_check(debug));
}

TEST(the_debugging_layer_finds_stray_writes_and_double_frees) {
    char report[KIB] = "";
    weft_resource *debug = new_debug_layer(report);
    char *block = allocate_labelled(debug, 100, "hits");
    assert_true(holds_only(test_queue, block, WEFT_POISON_BYTE, 100));
    assert_ok(weft_fill(test_queue, block, 0, 100));
    assert_ok(weft_queue_wait(test_queue));
    assert_ok(weft_debug_check(debug));
    expect_write_found(debug, block + 100, "past its end, at offset 100");
    expect_write_found(debug, block - 1, "before its start, at offset -1");

    assert_ok(weft_fill(test_queue, block + 355, 0, 1));
    assert_ok(weft_resource_free(test_queue, debug, block));
    assert_fails(weft_debug_check(debug), WEFT_ERROR_STATE, "'hits' (100 bytes)");
    assert_contains(report, "offset 355");
    expect_write_found(debug, block + 7, "after it was freed, at offset 7");

    assert_fails(weft_resource_free(test_queue, debug, block), WEFT_ERROR_ARGUMENT, "freed already");
    assert_contains(report, "'hits' (100 bytes) of 'debugging layer' was freed twice");
    weft_resource_destroy(debug);
}

TEST(leaks_are_listed_by_label) {
    char report[KIB] = "";
    weft_resource *debug = new_debug_layer(report);
    assert_ok(weft_resource_check_leaks(debug));
    allocate_labelled(debug, 10, "seeds");
    allocate_labelled(debug, 20, "hits");
    allocate_labelled(debug, 30, "seeds");
    const char *expected = "'hits' (20 bytes in 1), 'seeds' (40 bytes in 2)";
    assert_fails(weft_resource_check_leaks(debug), WEFT_ERROR_STATE, expected);
    for (int i = 0; i < 30; i++) {
        char label[200];
        (void)snprintf(label, sizeof label, "z%0150d", i);
        label[1] = (char)('A' + i);
        allocate_labelled(debug, 1, label);
    }
    weft_resource_destroy(debug);
    assert_contains(report, expected);
    assert_contains(report, " ...");
    assert_ok(weft_resource_check_leaks(weft_default_pool(test_device, WEFT_MEMORY_DEVICE)));
}

TEST(a_retained_block_outlives_its_owner_and_its_resource) {
    own_heap heap = {0};
    weft_resource *own = new_own_resource(&heap), *pool = NULL;
    assert_ok(weft_pool_create(own, NULL, &pool));
    char *block = memset(allocate(pool, test_queue, KIB), 5, KIB);
    assert_fails(weft_resource_release(pool, block), WEFT_ERROR_ARGUMENT, "not a retained block");
    assert_ok(weft_resource_retain(pool, block));
    assert_ok(weft_resource_free(test_queue, pool, block));
    assert_ok(weft_resource_retain(pool, block));
    assert_ptr_not_equal(allocate(pool, test_queue, KIB), block);
    weft_resource_destroy(pool);
    weft_resource_destroy(own);
    assert_ok(weft_resource_release(pool, block));
    assert_int_equal(block[KIB - 1], 5);
    assert_int_equal(heap.destroyed, 0);
    assert_ok(weft_resource_release(pool, block));
    assert_int_equal(heap.live, 0);
    assert_int_equal(heap.destroyed, 1);
}

TEST(bad_arguments_are_refused) {
    weft_resource *pool = weft_default_pool(test_device, WEFT_MEMORY_HOST), *made = NULL;
    weft_allocation_options odd = {.size = sizeof odd, .alignment = 48};
    void *block = NULL;
    assert_fails(weft_allocate(NULL, WEFT_MEMORY_HOST, 1, &block), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(weft_allocate(test_queue, (weft_memory_kind)9, 1, &block), WEFT_ERROR_ARGUMENT, "kind");
    assert_fails(weft_allocate(test_queue, WEFT_MEMORY_HOST, 1, NULL), WEFT_ERROR_ARGUMENT, "pointer");
    assert_fails(weft_free(test_queue, &block), WEFT_ERROR_ARGUMENT, "not a block");
    assert_fails(weft_resource_allocate(NULL, pool, 1, &odd, &block), WEFT_ERROR_ARGUMENT, "48");
    assert_fails(weft_resource_retain(pool, NULL), WEFT_ERROR_ARGUMENT, "not a block");
    assert_fails(weft_resource_trim(NULL, 0), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(weft_resource_describe(pool, &(weft_resource_info){0}), WEFT_ERROR_ARGUMENT, "size");
    assert_fails(weft_pool_create(NULL, NULL, &made), WEFT_ERROR_ARGUMENT, "upstream");
    assert_fails(weft_limit_create(pool, 1, NULL, NULL), WEFT_ERROR_ARGUMENT, "result");
    assert_fails(weft_debug_check(pool), WEFT_ERROR_ARGUMENT, "debugging layer");
    assert_fails(weft_resource_create(test_device, WEFT_MEMORY_HOST, NULL, &made), WEFT_ERROR_ARGUMENT,
                 "functions");
    assert_fails(weft_resource_wrap(test_device, WEFT_MEMORY_HOST, &block, SIZE_MAX, NULL, &made),
                 WEFT_ERROR_RANGE, "address space");
    assert_null(weft_default_pool(NULL, WEFT_MEMORY_HOST));
    assert_null(made);

    weft_device *other = NULL;
    assert_ok(weft_device_open(test_device_is("serial") ? "threads" : "serial", &other));
    assert_fails(
        weft_resource_allocate(test_queue, weft_default_pool(other, WEFT_MEMORY_HOST), 1, NULL, &block),
        WEFT_ERROR_ARGUMENT, "but the queue is of");
    weft_device_close(other);
}

TEST(the_environment_makes_default_pools_poison_and_a_hold_keeps_a_device) {
    weft_device *other = NULL;
    setenv("WEFT_POISON", "1", 1);
    assert_ok(weft_device_open(test_device_is("serial") ? "threads" : "serial", &other));
    weft_resource *pool = weft_default_pool(other, WEFT_MEMORY_PINNED);
    unsetenv("WEFT_POISON");
    assert_ok(weft_resource_free(NULL, pool, memset(allocate(pool, NULL, KIB), 0, KIB)));
    uint8_t *block = allocate(pool, NULL, KIB);
    assert_ok(weft_resource_retain(pool, block));
    assert_ok(weft_resource_free(NULL, pool, block));
    weft_device_close(other);
    assert_int_equal(block[KIB - 1], WEFT_POISON_BYTE);
    assert_ok(weft_resource_release(pool, block));
}

TEST_MAIN(cmocka_unit_test(every_resource_honours_alignments_and_zero_bytes),
          cmocka_unit_test(a_limit_counts_live_bytes),
          cmocka_unit_test(the_users_memory_is_freed_only_once_the_queue_has_passed),
          cmocka_unit_test(a_faulty_allocator_is_reported),
          cmocka_unit_test(wrapped_memory_is_cut_up_joined_again_and_released),
          cmocka_unit_test(the_debugging_layer_finds_stray_writes_and_double_frees),
          cmocka_unit_test(leaks_are_listed_by_label),
          cmocka_unit_test(a_retained_block_outlives_its_owner_and_its_resource),
          cmocka_unit_test(bad_arguments_are_refused),
          cmocka_unit_test(the_environment_makes_default_pools_poison_and_a_hold_keeps_a_device))
