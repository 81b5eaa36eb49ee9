/* When a pool reuses a block, and when it must not. */
#include "fixture.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak)) int __asan_address_is_poisoned(const volatile void *address);

TEST(an_upload_survives_the_free_of_its_pinned_block) {
    require_asynchronous_device();
    weft_resource *pinned = new_pool(WEFT_MEMORY_PINNED, 0);
    void *target = NULL;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, MIB, &target));
    warm_up(pinned, MIB, 2);
    gate busy;
    gate_close(&busy, test_queue);
    void *first = memset(allocate(pinned, test_queue, MIB), 1, MIB);
    assert_ok(weft_copy(test_queue, target, first, MIB));
    assert_ok(weft_resource_free(test_queue, pinned, first));
    void *second = memset(allocate(pinned, test_queue, MIB), 2, MIB);
    gate_open(&busy);

    assert_true(holds_only(test_queue, target, 1, MIB));
    assert_ptr_not_equal(second, first);
    assert_ptr_equal(allocate(pinned, test_queue, MIB), first);
    assert_ok(weft_free(test_queue, target));
    weft_resource_destroy(pinned);
}

TEST(a_device_block_goes_to_another_queue_only_once_its_own_has_passed) {
    require_asynchronous_device();
    weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, 0);
    weft_queue *other = new_queue();
    warm_up(pool, KIB, 3);
    void *block = allocate(pool, test_queue, KIB);
    gate busy;
    gate_close(&busy, test_queue);
    assert_ok(weft_resource_free(test_queue, pool, block));
    void *on_other = allocate(pool, other, KIB), *on_none = allocate(pool, NULL, KIB);
    void *on_same = allocate(pool, test_queue, KIB);
    assert_ok(weft_resource_free(test_queue, pool, on_same));
    gate_open(&busy);

    assert_ptr_not_equal(on_other, block);
    assert_ptr_not_equal(on_none, block);
    assert_ptr_equal(on_same, block);
    assert_ptr_equal(allocate(pool, other, KIB), block);
    weft_queue_destroy(other);
    weft_resource_destroy(pool);
}

TEST(a_free_with_no_queue_does_not_forget_the_previous_owner) {
    require_asynchronous_device();
    weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, 0);
    warm_up(pool, KIB, 2);
    void *block = allocate(pool, test_queue, KIB);
    gate busy;
    gate_close(&busy, test_queue);
    assert_ok(weft_resource_free(test_queue, pool, block));
    assert_ok(weft_resource_free(NULL, pool, allocate(pool, test_queue, KIB)));
    void *next = allocate(pool, NULL, KIB);
    gate_open(&busy);
    assert_ptr_not_equal(next, block);
    weft_resource_destroy(pool);
}

TEST(an_unordered_queue_does_not_reuse_its_own_blocks_early) {
    require_asynchronous_device();
    weft_queue *queue = NULL;
    weft_queue_options options = {.size = sizeof options, .unordered = true};
    assert_ok(weft_queue_create(test_device, &options, &queue));
    weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, 0);
    warm_up(pool, KIB, 2);
    void *block = allocate(pool, queue, KIB);
    gate busy;
    gate_close(&busy, queue);
    assert_ok(weft_resource_free(queue, pool, block));
    void *next = allocate(pool, queue, KIB);
    gate_open(&busy);
    assert_ptr_not_equal(next, block);
    weft_queue_destroy(queue);
    weft_resource_destroy(pool);
}

TEST(blocks_outlive_the_queues_that_freed_them) {
    weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, 0);
    for (int i = 0; i < 20; i++) {
        weft_queue *queue = new_queue();
        void *block = allocate(pool, queue, KIB);
        assert_ok(weft_fill(queue, block, 1, KIB));
        assert_ok(weft_resource_free(queue, pool, block));
        weft_queue_destroy(queue);
    }
    assert_ok(weft_resource_trim(pool, 0));
    assert_int_equal(describe(pool).upstream_allocations, 1);
    assert_int_equal(describe(pool).footprint, 0);
    weft_resource_destroy(pool);
}

TEST(a_block_comes_back_though_nobody_waits_for_its_queue) {
    weft_resource *pool = new_pool(WEFT_MEMORY_PINNED, 0);
    void *block = allocate(pool, test_queue, KIB);
    assert_ok(weft_fill(test_queue, block, 1, KIB));
    assert_ok(weft_resource_free(test_queue, pool, block));
    for (int tries = 0; tries < 30000 && describe(pool).footprint > 0; tries++) {
        assert_ok(weft_resource_trim(pool, 0));
        usleep(1000);
    }
    assert_int_equal(describe(pool).footprint, 0);
    weft_resource_destroy(pool);
}

TEST(an_exact_fit_succeeds) {
    const size_t sizes[] = {1, 255, 256, 257, 1000003, MIB};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, sizes[i]);
        for (int round = 0; round < 3; round++) {
            void *block = allocate(pool, test_queue, sizes[i]), *more = NULL;
            assert_ok(weft_fill(test_queue, block, 3, sizes[i]));
            assert_fails(weft_resource_allocate(test_queue, pool, 1, NULL, &more), WEFT_ERROR_MEMORY,
                         "test pool");
            assert_ok(weft_resource_free(test_queue, pool, block));
        }
        assert_int_equal(describe(pool).peak_footprint, sizes[i]);
        weft_resource_destroy(pool);
    }
}

TEST(the_cache_is_released_before_memory_runs_out) {
    weft_resource *limit = NULL, *pool = NULL;
    assert_ok(weft_limit_create(weft_driver_resource(test_device, WEFT_MEMORY_DEVICE), MIB, NULL, &limit));
    assert_ok(weft_pool_create(limit, NULL, &pool));
    warm_up(pool, MIB / 4, 4);
    void *quarter = allocate(pool, test_queue, MIB / 4);
    assert_ok(weft_fill(test_queue, quarter, 1, MIB / 4));
    assert_ok(weft_resource_free(test_queue, pool, quarter));

    assert_non_null(allocate(pool, NULL, MIB));
    assert_int_equal(describe(pool).upstream_frees, 4);
    weft_resource_destroy(limit);
    weft_resource_destroy(pool);
}

static void *open_soon(void *context) {
    usleep(20000);
    sem_post(&((gate *)context)->opened);
    return NULL;
}

TEST(a_full_pool_waits_for_a_busy_queue) {
    require_asynchronous_device();
    weft_resource *pool = new_pool(WEFT_MEMORY_PINNED, KIB);
    uint8_t *block = allocate(pool, test_queue, KIB);
    gate busy;
    gate_close(&busy, test_queue);
    assert_ok(weft_fill(test_queue, block, 7, KIB));
    assert_ok(weft_resource_free(test_queue, pool, block));
    pthread_t opener;
    assert_int_equal(pthread_create(&opener, NULL, open_soon, &busy), 0);
    uint8_t *again = allocate(pool, test_queue, KIB);
    uint8_t last = again[KIB - 1];
    pthread_join(opener, NULL);
    gate_open(&busy);
    assert_ptr_equal(again, block);
    assert_int_equal(last, 7);
    weft_resource_destroy(pool);
}

TEST(statistics_and_trimming) {
    weft_resource *pool = new_pool(WEFT_MEMORY_HOST, 0);
    uint64_t driver_calls = weft_driver_allocation_count(test_device);
    warm_up(pool, 1000, 4);
    warm_up(pool, 1000, 4);
    assert_non_null(allocate(pool, NULL, 900));
    weft_resource_info info = describe(pool);
    assert_string_equal(info.label, "test pool");
    assert_int_equal(info.kind, WEFT_MEMORY_HOST);
    assert_int_equal(info.allocations, 9);
    assert_int_equal(info.live_blocks, 1);
    assert_int_equal(info.live_bytes, 900);
    assert_int_equal(info.peak_live_bytes, 4000);
    assert_int_equal(info.footprint, 4 * KIB);
    assert_int_equal(weft_driver_allocation_count(test_device) - driver_calls, 4);

    assert_ok(weft_resource_trim(pool, KIB));
    assert_int_equal(describe(pool).footprint, 2 * KIB);
    assert_int_equal(describe(pool).peak_footprint, 4 * KIB);
    weft_resource_destroy(pool);
}

TEST(a_poisoning_pool_hides_what_a_block_held) {
    const weft_memory_kind kinds[] = {WEFT_MEMORY_DEVICE, WEFT_MEMORY_PINNED};
    for (size_t i = 0; i < 4; i++) {
        weft_resource *pool = NULL;
        weft_pool_options options = {.size = sizeof options, .poison = true};
        assert_ok(weft_pool_create(weft_driver_resource(test_device, kinds[i / 2]), &options, &pool));
        for (int round = 0; round < 2; round++) {
            void *block = allocate(pool, i % 2 ? test_queue : NULL, 1001);
            assert_true(holds_only(test_queue, block, WEFT_POISON_BYTE, 1001));
            assert_ok(weft_fill(test_queue, block, 0, 1001));
            assert_ok(weft_queue_wait(test_queue));
            assert_ok(weft_resource_free(test_queue, pool, block));
        }
        assert_int_equal(describe(pool).upstream_allocations, 1);
        weft_resource_destroy(pool);
    }
}

TEST(the_sanitizer_knows_what_is_free) {
    if (!__asan_address_is_poisoned)
        skip_test("this build has no AddressSanitizer");
    weft_resource *pool = new_pool(WEFT_MEMORY_HOST, 0);
    for (int round = 0; round < 2; round++) {
        char *block = allocate(pool, test_queue, 1000);
        assert_false(__asan_address_is_poisoned(block + 999));
        assert_true(__asan_address_is_poisoned(block + 1000));
        assert_ok(weft_queue_wait(test_queue));
        assert_ok(weft_resource_free(test_queue, pool, block));
        assert_true(__asan_address_is_poisoned(block));
    }
    weft_resource_destroy(pool);
}

TEST_MAIN(cmocka_unit_test(an_upload_survives_the_free_of_its_pinned_block),
          cmocka_unit_test(a_device_block_goes_to_another_queue_only_once_its_own_has_passed),
          cmocka_unit_test(a_free_with_no_queue_does_not_forget_the_previous_owner),
          cmocka_unit_test(an_unordered_queue_does_not_reuse_its_own_blocks_early),
          cmocka_unit_test(blocks_outlive_the_queues_that_freed_them),
          cmocka_unit_test(a_block_comes_back_though_nobody_waits_for_its_queue),
          cmocka_unit_test(an_exact_fit_succeeds),
          cmocka_unit_test(the_cache_is_released_before_memory_runs_out),
          cmocka_unit_test(a_full_pool_waits_for_a_busy_queue), cmocka_unit_test(statistics_and_trimming),
          cmocka_unit_test(a_poisoning_pool_hides_what_a_block_held),
          cmocka_unit_test(the_sanitizer_knows_what_is_free))
