/* Scratch memory in graphs. */
#include "fixture.h"

typedef struct scratch_user {
    weft_resource *pool;
    weft_graph *graph;
    char *results;
    void *scratch[2];
} scratch_user;

static scratch_user set_up(void) {
    scratch_user self = {.pool = new_pool(WEFT_MEMORY_DEVICE, 0)};
    self.results = allocate(self.pool, NULL, 2 * (size_t)KIB);
    assert_ok(weft_graph_create(test_device, NULL, &self.graph));
    return self;
}

static void record(scratch_user *self, uint8_t byte) {
    assert_ok(weft_graph_begin(test_queue, self->graph));
    for (size_t i = 0; i < 2; i++) {
        self->scratch[i] = allocate(self->pool, test_queue, KIB);
        assert_ok(weft_fill(test_queue, self->scratch[i], (uint8_t)(byte + i), KIB));
        assert_ok(weft_copy(test_queue, self->results + i * KIB, self->scratch[i], KIB));
        assert_ok(weft_resource_free(test_queue, self->pool, self->scratch[i]));
    }
    assert_ok(weft_graph_end(self->graph));
}

static void expect_results(const scratch_user *self, uint8_t byte) {
    assert_true(holds_only(test_queue, self->results, byte, KIB));
    assert_true(holds_only(test_queue, self->results + KIB, (uint8_t)(byte + 1), KIB));
}

TEST(a_graph_keeps_its_scratch_until_it_is_destroyed) {
    scratch_user self = set_up();
    record(&self, 1);
    assert_ptr_not_equal(self.scratch[0], self.scratch[1]);
    assert_fails(weft_resource_free(test_queue, self.pool, self.scratch[0]), WEFT_ERROR_ARGUMENT,
                 "freed already");
    void *other = allocate(self.pool, test_queue, KIB);
    assert_true(other != self.scratch[0] && other != self.scratch[1]);
    assert_ok(weft_graph_launch(test_queue, self.graph));
    weft_graph_destroy(self.graph);
    expect_results(&self, 1);
    assert_ok(weft_resource_trim(self.pool, 0));
    assert_int_equal(describe(self.pool).footprint, 3 * KIB);
    weft_resource_destroy(self.pool);
}

TEST(recording_again_gives_the_same_scratch) {
    scratch_user self = set_up();
    record(&self, 0);
    const scratch_user first = self;
    for (uint8_t round = 1; round <= 30; round++) {
        assert_ok(weft_graph_launch(test_queue, self.graph));
        record(&self, round);
        assert_memory_equal(self.scratch, first.scratch, sizeof self.scratch);
        if (round % 10 == 0)
            expect_results(&self, (uint8_t)(round - 1));
    }
    assert_int_equal(describe(self.pool).upstream_allocations, 3);
    weft_resource_destroy(self.pool);
    assert_ok(weft_graph_launch(test_queue, self.graph));
    assert_true(holds_only(test_queue, self.results, 30, KIB));
    weft_graph_destroy(self.graph);
}

TEST(the_scratch_of_a_pending_launch_outlives_its_graph) {
    require_asynchronous_device();
    scratch_user self = set_up();
    weft_queue *other = new_queue();
    warm_up(self.pool, KIB, 3);
    record(&self, 1);
    assert_ok(weft_graph_launch(other, self.graph));
    assert_ok(weft_queue_wait(other));
    gate busy;
    gate_close(&busy, other);
    assert_ok(weft_graph_launch(other, self.graph));
    weft_graph_destroy(self.graph);
    void *next = allocate(self.pool, test_queue, KIB);
    gate_open(&busy);
    assert_true(next != self.scratch[0] && next != self.scratch[1]);
    weft_queue_destroy(other);
    weft_resource_destroy(self.pool);
}

TEST(a_debugging_layer_watches_scratch_too) {
    scratch_user self = set_up();
    weft_resource *pool = self.pool;
    assert_ok(weft_debug_create(pool, NULL, &self.pool));
    record(&self, 1);
    assert_ok(weft_graph_launch(test_queue, self.graph));
    assert_ok(weft_fill(test_queue, (char *)self.scratch[0] + KIB, 0, 1));
    assert_ok(weft_queue_wait(test_queue));
    assert_ok(weft_graph_launch(test_queue, self.graph));
    weft_graph_destroy(self.graph);
    expect_results(&self, 1);
    assert_fails(weft_debug_check(self.pool), WEFT_ERROR_STATE, "past its end");
    weft_resource_destroy(self.pool);
    weft_resource_destroy(pool);
}

TEST_MAIN(cmocka_unit_test(a_debugging_layer_watches_scratch_too),
          cmocka_unit_test(a_graph_keeps_its_scratch_until_it_is_destroyed),
          cmocka_unit_test(recording_again_gives_the_same_scratch),
          cmocka_unit_test(the_scratch_of_a_pending_launch_outlives_its_graph))
