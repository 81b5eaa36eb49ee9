/* Resources when the host's heap fails, and their use of it. */
#include "core/heap.h"
#include "fixture.h"

static weft_status use_blocks(weft_resource *resource, weft_queue *queue) {
    enum { BLOCKS = 3 };
    void *blocks[BLOCKS] = {0};
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < BLOCKS && status == WEFT_OK; i++) {
        status = weft_resource_allocate(queue, resource, KIB << i, NULL, &blocks[i]);
        assert_int_equal(describe(resource).live_blocks, i + (status == WEFT_OK));
    }
    for (size_t i = 0; i < BLOCKS; i++)
        assert_ok(weft_resource_free(queue, resource, blocks[i]));
    return status;
}

static weft_status use_stack(weft_device *device, weft_queue *queue) {
    weft_resource *base = weft_default_pool(device, WEFT_MEMORY_PINNED), *limit = NULL, *debug = NULL,
                  *pool = NULL;
    weft_status status = base ? weft_limit_create(base, MIB, NULL, &limit) : WEFT_ERROR_MEMORY;
    status = status == WEFT_OK ? weft_debug_create(limit, NULL, &debug) : status;
    status = status == WEFT_OK ? weft_pool_create(debug, NULL, &pool) : status;
    status = status == WEFT_OK ? use_blocks(pool, queue) : status;
    weft_resource_destroy(pool);
    weft_resource_destroy(debug);
    weft_resource_destroy(limit);
    return status;
}

TEST(each_failed_allocation_is_survived) {
    if (test_device_is("serial"))
        skip_test("this needs the serial device to itself");
    bool has_struck = true;
    int failures = 0;
    for (uint64_t nth = 1; has_struck; nth++) {
        int64_t live = weft_heap_live_count();
        weft_device *device = NULL;
        weft_queue *queue = NULL;
        assert_ok(weft_device_open("serial", &device));
        assert_ok(weft_queue_create(device, NULL, &queue));
        weft_inject_failure(nth);
        weft_status status = use_stack(device, queue);
        has_struck = !weft_injection_is_pending();
        weft_inject_failure(0);
        assert_true(status == WEFT_OK || (has_struck && status == WEFT_ERROR_MEMORY));
        failures += status != WEFT_OK;
        assert_ok(use_stack(device, queue));
        weft_queue_destroy(queue);
        weft_device_close(device);
        assert_int_equal(weft_heap_live_count(), live);
    }
    assert_in_range(failures, 4, 1000);
}

TEST(a_warm_pool_does_not_touch_the_heap) {
    weft_resource *limit = NULL;
    assert_ok(weft_limit_create(weft_default_pool(test_device, WEFT_MEMORY_HOST), MIB, NULL, &limit));
    assert_ok(use_blocks(limit, test_queue));
    uint64_t count = weft_heap_total_count();
    for (int round = 0; round < 100; round++)
        assert_ok(use_blocks(limit, test_queue));
    assert_int_equal(weft_heap_total_count(), count);
    weft_resource_destroy(limit);
}

TEST_MAIN(cmocka_unit_test(each_failed_allocation_is_survived),
          cmocka_unit_test(a_warm_pool_does_not_touch_the_heap))
