/* Seeded sequences of allocations and frees on several queues, against a plain list of what is live. */
#include "fixture.h"

#include <pthread.h>
#include <string.h>

enum { SLOTS = 24, QUEUES = 3, STEPS = 400, THREADS = 4, LARGEST_BITS = 14 };

typedef struct slot {
    char *memory;
    size_t bytes;
    weft_queue *queue;
    uint8_t byte;
} slot;

typedef struct model {
    weft_resource *resource;
    weft_queue *queues[QUEUES];
    slot slots[SLOTS];
    uint64_t seed;
    uint8_t *seen, expected[STEPS + SLOTS][2]; /* the first and last byte of each block, when it was freed */
    size_t free_count;
    const char *fault; /* cmocka's assertions are for the main thread */
} model;

static size_t draw(model *self, size_t bound) {
    self->seed = self->seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(self->seed >> 33) % bound;
}

static void require(model *self, bool condition, const char *fault) {
    if (!condition && !self->fault)
        self->fault = fault;
}

static void fill_slot(model *self, slot *block) {
    weft_allocation_options options = {.size = sizeof options, .alignment = draw(self, 8) ? 256 : 1024};
    size_t bytes = 1 + draw(self, (size_t)2 << draw(self, LARGEST_BITS));
    weft_queue *queue = self->queues[draw(self, QUEUES)];
    void *allocated = NULL;
    require(self, weft_resource_allocate(queue, self->resource, bytes, &options, &allocated) == WEFT_OK,
            "allocate");
    if (!allocated)
        return;
    char *memory = allocated;
    require(self, (uintptr_t)memory % options.alignment == 0, "alignment");
    for (const slot *other = self->slots; other < self->slots + SLOTS; other++)
        require(self,
                !other->memory || memory >= other->memory + other->bytes || other->memory >= memory + bytes,
                "overlap");
    *block = (slot){memory, bytes, queue, (uint8_t)draw(self, 255)};
    if (weft_resource_kind(self->resource) == WEFT_MEMORY_DEVICE)
        require(self, weft_fill(queue, memory, block->byte, bytes) == WEFT_OK, "fill");
    else
        memset(memory, block->byte, bytes);
}

/* Reads the block on its queue without waiting, so that a reuse that comes too early shows. */
static void empty_slot(model *self, slot *block) {
    uint8_t *seen = self->seen + 2 * self->free_count;
    memset(self->expected[self->free_count++], block->byte, 2);
    require(self, weft_copy(block->queue, seen, block->memory, 1) == WEFT_OK, "copy");
    require(self, weft_copy(block->queue, seen + 1, block->memory + block->bytes - 1, 1) == WEFT_OK, "copy");
    require(self, weft_resource_free(block->queue, self->resource, block->memory) == WEFT_OK, "free");
    block->memory = NULL;
}

static void *run_sequence(void *context) {
    model *self = context;
    self->free_count = 0;
    for (int step = 0; step < STEPS; step++) {
        slot *block = &self->slots[draw(self, SLOTS)];
        (block->memory ? empty_slot : fill_slot)(self, block);
        if (draw(self, 40) == 0)
            require(self, weft_queue_wait(self->queues[draw(self, QUEUES)]) == WEFT_OK, "wait");
    }
    for (slot *block = self->slots; block < self->slots + SLOTS; block++)
        if (block->memory)
            empty_slot(self, block);
    for (int i = 0; i < QUEUES; i++)
        require(self, weft_queue_wait(self->queues[i]) == WEFT_OK, "wait");
    require(self, memcmp(self->seen, self->expected, 2 * self->free_count) == 0, "contents");
    return NULL;
}

static model new_model(weft_resource *resource, uint64_t seed) {
    model self = {.resource = resource, .seed = seed};
    for (int i = 0; i < QUEUES; i++)
        self.queues[i] = new_queue();
    self.seen = allocate(weft_default_pool(test_device, WEFT_MEMORY_PINNED), NULL, sizeof self.expected);
    return self;
}

static void finish(model *self) {
    for (int i = 0; i < QUEUES; i++)
        weft_queue_destroy(self->queues[i]);
    assert_ok(weft_free(test_queue, self->seen));
    if (self->fault)
        fail_msg("the sequence went wrong: %s", self->fault);
}

static void run_on_threads(weft_resource *resource) {
    model models[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        models[i] = new_model(resource, (uint64_t)i);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_sequence, &models[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        finish(&models[i]);
    assert_int_equal(describe(resource).live_bytes, 0);
}

TEST(the_footprint_levels_off) {
    enum { ROUNDS = 20 };
    weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, 0);
    model self = new_model(pool, 1);
    for (int round = 0; round < ROUNDS; round++)
        run_sequence(&self);
    weft_resource_info info = describe(pool);
    assert_in_range(info.footprint, 1, 2 * SLOTS << LARGEST_BITS);
    assert_in_range(info.upstream_allocations, 1, info.allocations / 10);
    finish(&self);
    weft_resource_destroy(pool);
}

TEST(threads_share_a_pool_of_each_kind) {
    for (weft_memory_kind kind = WEFT_MEMORY_DEVICE; kind <= WEFT_MEMORY_HOST; kind++) {
        weft_resource *pool = new_pool(kind, 0);
        run_on_threads(pool);
        weft_resource_destroy(pool);
    }
}

TEST(a_tight_cap_is_never_passed) {
    enum { CAP = 128 * KIB };
    weft_resource *pool = new_pool(WEFT_MEMORY_DEVICE, CAP);
    model self = new_model(pool, 2);
    for (int round = 0; round < 3; round++)
        run_sequence(&self);
    assert_in_range(describe(pool).peak_footprint, 1, CAP);
    assert_int_not_equal(describe(pool).upstream_frees, 0);
    finish(&self);
    weft_resource_destroy(pool);
}

TEST(threads_share_a_whole_stack) {
    const size_t bytes = 16 * (size_t)MIB;
    void *memory = allocate(weft_default_pool(test_device, WEFT_MEMORY_PINNED), NULL, bytes);
    weft_resource *wrapper = NULL, *pool = NULL, *limit = NULL, *debug = NULL;
    weft_debug_options options = {.size = sizeof options, .quarantine_bytes = KIB};
    assert_ok(weft_resource_wrap(test_device, WEFT_MEMORY_PINNED, memory, bytes, NULL, &wrapper));
    assert_ok(weft_pool_create(wrapper, NULL, &pool));
    assert_ok(weft_limit_create(pool, bytes, NULL, &limit));
    assert_ok(weft_debug_create(limit, &options, &debug));
    run_on_threads(wrapper);
    run_on_threads(limit);
    run_on_threads(debug);
    assert_ok(weft_debug_check(debug));
    weft_resource_destroy(debug);
    weft_resource_destroy(limit);
    weft_resource_destroy(pool);
    assert_ok(weft_resource_check_leaks(wrapper));
    weft_resource_destroy(wrapper);
    assert_ok(weft_free(test_queue, memory));
}

TEST_MAIN(cmocka_unit_test(the_footprint_levels_off), cmocka_unit_test(threads_share_a_pool_of_each_kind),
          cmocka_unit_test(a_tight_cap_is_never_passed), cmocka_unit_test(threads_share_a_whole_stack))
