/* What a call costs does not grow with what came before. These tests count steps and bytes, and never time.
 */
#include "fixture.h"

#include "core/backend.h"
#include "memory/range_tree.h"

#include <stdlib.h>
#include <weft/algorithms.h>

enum { SMALL_BYTES = 256 };

static const weft_backend *real_backend;
static _Atomic size_t query_count;

static weft_status count_queue_query(weft_queue *queue, bool *is_idle) {
    query_count++;
    return real_backend->queue_query(queue, is_idle);
}

static void start_counting_queries(void) {
    static weft_backend counting;
    real_backend = test_device->backend;
    counting = *real_backend;
    counting.queue_query = count_queue_query;
    test_device->backend = &counting;
}

TEST(a_free_asks_a_busy_queue_once_however_many_blocks_are_pending) {
    enum { BLOCKS = 1000 };
    start_counting_queries();
    static void *blocks[BLOCKS];
    weft_resource *driver = weft_driver_resource(test_device, WEFT_MEMORY_DEVICE);
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = allocate(driver, test_queue, SMALL_BYTES);
    gate gate;
    gate_close(&gate, test_queue);
    query_count = 0;
    for (size_t i = 0; i < BLOCKS; i++)
        assert_ok(weft_resource_free(test_queue, driver, blocks[i]));
    const size_t count = query_count;
    gate_open(&gate);
    test_device->backend = real_backend;
    assert_in_range(count, 1, BLOCKS);
    assert_ok(weft_resource_trim(driver, 0));
}

TEST(an_allocation_asks_only_a_few_of_many_busy_queues) {
    enum { QUEUES = 200 };
    start_counting_queries();
    weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, 0);
    static weft_queue *queues[QUEUES];
    static void *blocks[QUEUES];
    for (size_t i = 0; i < QUEUES; i++)
        blocks[i] = allocate(pool, NULL, SMALL_BYTES);
    gate gate;
    gate_close(&gate, test_queue);
    for (size_t i = 0; i < QUEUES; i++) {
        queues[i] = new_queue();
        assert_ok(weft_queue_follow(queues[i], test_queue));
        assert_ok(weft_resource_free(queues[i], pool, blocks[i]));
    }
    query_count = 0;
    allocate(pool, NULL, SMALL_BYTES);
    const size_t count = query_count;
    gate_open(&gate);
    for (size_t i = 0; i < QUEUES; i++)
        weft_queue_destroy(queues[i]);
    test_device->backend = real_backend;
    assert_in_range(count, 1, QUEUES / 8);
    weft_resource_destroy(pool);
}

/* However many idle blocks are not aligned enough, the one that is must be found. */
TEST(an_aligned_request_finds_its_block_among_many_idle_ones) {
    enum { BLOCKS = 500, ALIGNMENT = 1 << 20 };
    weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, 0);
    const weft_allocation_options aligned = {sizeof aligned, .alignment = ALIGNMENT};
    static void *blocks[BLOCKS];
    assert_ok(weft_resource_allocate(NULL, pool, SMALL_BYTES, &aligned, &blocks[0]));
    for (size_t i = 1; i < BLOCKS; i++)
        blocks[i] = allocate(pool, NULL, SMALL_BYTES);
    for (size_t i = 0; i < BLOCKS; i++)
        assert_ok(weft_resource_free(NULL, pool, blocks[i]));
    assert_ok(weft_resource_allocate(NULL, pool, SMALL_BYTES, &aligned, &blocks[0]));
    assert_int_equal((uintptr_t)blocks[0] % ALIGNMENT, 0);
    assert_int_equal(describe(pool).upstream_allocations, BLOCKS);
    weft_resource_destroy(pool);
}

static size_t depth_of(const weft_range_tree *tree, const weft_range *range) {
    size_t depth = 1;
    for (const weft_range *node = tree->root; node != range; depth++)
        node = range->begin < node->begin ? node->lower : node->higher;
    return depth;
}

/* The lowest address at which the request fits, by a plain search of a map with a flag for each unit. */
static size_t first_fit(const bool *is_used, size_t unit_count, size_t units, size_t alignment) {
    for (size_t first = 0; first + units <= unit_count; first += alignment) {
        size_t free_count = 0;
        while (free_count < units && !is_used[first + free_count])
            free_count++;
        if (free_count == units)
            return first;
    }
    return unit_count;
}

TEST(the_tree_of_a_wrapped_resource_finds_the_lowest_gap_and_stays_shallow) {
    enum { RANGES = 1500, UNITS = 4096, STEPS = 6000, BASE = 1 << 20, DEEPEST = 40 };
    static weft_range ranges[RANGES];
    static bool is_placed[RANGES], is_used[UNITS];
    weft_range_tree tree = {.begin = BASE, .end = BASE + UNITS * SMALL_BYTES};
    unsigned seed = 1;
    for (size_t step = 0; step < STEPS; step++) {
        const size_t i = step < RANGES ? step : (size_t)rand_r(&seed) % RANGES;
        if (is_placed[i]) {
            weft_range_tree_remove(&tree, &ranges[i]);
            is_placed[i] = false;
        } else {
            const size_t units = 1 + (size_t)rand_r(&seed) % 5, alignment = (size_t)1 << rand_r(&seed) % 4;
            const size_t expected = first_fit(is_used, UNITS, units, alignment);
            is_placed[i] =
                weft_range_tree_place(&tree, &ranges[i], units * SMALL_BYTES, alignment * SMALL_BYTES);
            assert_int_equal(is_placed[i], expected < UNITS);
            if (!is_placed[i])
                continue;
            assert_int_equal(ranges[i].begin, BASE + expected * SMALL_BYTES);
            assert_in_range(depth_of(&tree, &ranges[i]), 1, DEEPEST);
        }
        for (uintptr_t address = ranges[i].begin; address < ranges[i].end; address += SMALL_BYTES)
            is_used[(address - BASE) / SMALL_BYTES] = is_placed[i];
    }
}

static uint64_t scratch_after_sorts(weft_queue *queue, bool has_barriers, int sort_count) {
    enum { KEYS = 20000, TARGETS = 4 };
    weft_resource *pool = weft_default_pool(test_device, WEFT_MEMORY_DEVICE);
    uint32_t *keys = allocate(pool, NULL, (1 + TARGETS) * KEYS * sizeof *keys);
    assert_ok(weft_fill(test_queue, keys, 1, KEYS * sizeof *keys));
    assert_ok(weft_queue_wait(test_queue));
    assert_ok(weft_resource_trim(pool, 0));
    const uint64_t before = describe(pool).footprint;
    gate gate;
    gate_close(&gate, queue);
    assert_ok(weft_queue_barrier(queue, NULL, 0, NULL));
    /* Without barriers, sorts that share a target also share a subqueue. */
    for (int i = 0; i < sort_count; i++) {
        assert_ok(weft_sort(queue, weft_array(keys + (1 + i % TARGETS) * KEYS, WEFT_TYPE_UINT32, KEYS),
                            weft_array(keys, WEFT_TYPE_UINT32, KEYS), NULL));
        assert_ok(has_barriers ? weft_queue_barrier(queue, NULL, 0, NULL) : WEFT_OK);
    }
    const uint64_t scratch = describe(pool).footprint - before;
    gate_open(&gate);
    assert_ok(weft_resource_free(NULL, pool, keys));
    return scratch;
}

TEST(pending_algorithms_on_an_unordered_queue_share_their_scratch) {
    enum { SORTS = 24, AT_ONCE = 4 };
    weft_queue *queue = NULL;
    assert_ok(weft_queue_create(
        test_device, &(weft_queue_options){sizeof(weft_queue_options), .unordered = true}, &queue));
    const uint64_t for_one = scratch_after_sorts(test_queue, false, 1);
    assert_int_not_equal(for_one, 0);
    assert_int_equal(scratch_after_sorts(queue, true, SORTS), for_one);
    assert_in_range(scratch_after_sorts(queue, false, SORTS), for_one, AT_ONCE * for_one);
    weft_queue_destroy(queue);
}

TEST(a_long_graph_that_is_recorded_again_gets_each_of_its_blocks_back) {
    enum { BLOCKS = 20000 };
    static void *blocks[BLOCKS];
    weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, 0);
    weft_graph *graph = NULL;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    for (int pass = 0; pass < 3; pass++) {
        assert_ok(weft_graph_begin(test_queue, graph));
        for (size_t i = 0; i < BLOCKS; i++) {
            void *block = allocate(pool, test_queue, SMALL_BYTES + i % 3);
            assert_ok(weft_fill(test_queue, block, 0, 1));
            assert_ok(weft_resource_free(test_queue, pool, block));
            assert_true(pass == 0 || block == blocks[i]);
            blocks[i] = block;
        }
        assert_ok(weft_graph_end(graph));
    }
    assert_int_equal(describe(pool).upstream_allocations, BLOCKS);
    weft_graph_destroy(graph);
    weft_resource_destroy(pool);
}

TEST_MAIN(cmocka_unit_test(a_free_asks_a_busy_queue_once_however_many_blocks_are_pending),
          cmocka_unit_test(an_allocation_asks_only_a_few_of_many_busy_queues),
          cmocka_unit_test(an_aligned_request_finds_its_block_among_many_idle_ones),
          cmocka_unit_test(the_tree_of_a_wrapped_resource_finds_the_lowest_gap_and_stays_shallow),
          cmocka_unit_test(pending_algorithms_on_an_unordered_queue_share_their_scratch),
          cmocka_unit_test(a_long_graph_that_is_recorded_again_gets_each_of_its_blocks_back))
