/*
 * Seeded random programs over several queues and host threads, against a model: a vector clock for each queue
 * and each record. A kernel is told which kernels the model puts before it, and looks whether they have run.
 * It reads their results as plain memory, so ThreadSanitizer judges the same rule.
 */
#include "events/helpers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { THREADS = 3, QUEUES_EACH = MODEL_QUEUES / THREADS, EVENTS = 6, STEPS = 150, SEEDS = 6 };
enum { MAX_RECORDS = THREADS * STEPS + 1, CELLS = MODEL_QUEUES * STEPS + 1 };

/* A clock holds the latest cell of each queue that is known to be set. Cell 0 always is. */
typedef struct model_queue {
    weft_queue *queue;
    weft_graph *graph;
    bool is_unordered;
    uint32_t index, launch_count;
    cell_list clock;
} model_queue;

typedef struct model_event {
    weft_event *event;
    pthread_mutex_t lock; /* keeps the model in step with records and queued waits */
    uint32_t latest;
    cell_list records[MAX_RECORDS];
} model_event;

typedef struct program {
    uint32_t *cells;
    model_queue queues[MODEL_QUEUES];
    model_event events[EVENTS];
    _Atomic int failures;
} program;

typedef struct player {
    program *program;
    uint32_t index;
    unsigned seed;
    pthread_t thread;
} player;

static uint32_t pick(player *player, uint32_t count) {
    return (uint32_t)rand_r(&player->seed) % count;
}

static void merge(cell_list *clock, const cell_list *other, bool takes_later) {
    for (int i = 0; i < MODEL_QUEUES; i++)
        if ((other->index[i] > clock->index[i]) == takes_later)
            clock->index[i] = other->index[i];
}

static void expect_set(program *program, const cell_list *clock) {
    for (int i = 0; i < MODEL_QUEUES; i++)
        program->failures += program->cells[clock->index[i]] == 0;
}

static weft_status launch(player *player, model_queue *own) {
    const cell_list earlier = own->clock;
    own->clock.index[own->index] = own->index * STEPS + ++own->launch_count;
    WEFT_TRY(WEFT_LAUNCH(own->queue, set_cell, weft_blocks(1), .cells = player->program->cells,
                         .earlier = earlier, .own = own->clock.index[own->index],
                         .delay = pick(player, 4) ? 0 : SLOW / 20));
    return own->is_unordered ? weft_queue_barrier(own->queue, NULL, 0, NULL) : WEFT_OK;
}

static weft_status record(model_queue *own, model_event *event) {
    event->records[++event->latest] = own->clock;
    return weft_event_record(own->queue, event->event);
}

static weft_status wait_on_queue(model_queue *own, model_event *event) {
    merge(&own->clock, &event->records[event->latest], true);
    return weft_queue_wait_event(own->queue, event->event);
}

static weft_status run_graph(player *player, model_queue *own, model_event *before, model_event *after) {
    WEFT_TRY(weft_graph_begin(own->queue, own->graph));
    WEFT_TRY(wait_on_queue(own, before));
    WEFT_TRY(launch(player, own));
    WEFT_TRY(record(own, after));
    WEFT_TRY(weft_graph_end(own->graph));
    WEFT_TRY(weft_graph_launch(own->queue, own->graph));
    return weft_queue_barrier(own->queue, NULL, 0, NULL);
}

/* Others may record meanwhile, so only what all those records have in common is certain. */
static weft_status wait_on_host(program *program, model_event *event) {
    pthread_mutex_lock(&event->lock);
    uint32_t first = event->latest;
    pthread_mutex_unlock(&event->lock);
    WEFT_TRY(weft_event_wait(event->event));
    pthread_mutex_lock(&event->lock);
    cell_list certain = event->records[first];
    while (first < event->latest)
        merge(&certain, &event->records[++first], false);
    pthread_mutex_unlock(&event->lock);
    expect_set(program, &certain);
    return WEFT_OK;
}

/* Queues and events of even index are of the device under test, and the odd ones of the second device. */
static weft_status use_events(player *player, model_queue *own, uint32_t action) {
    model_event *any = &player->program->events[pick(player, EVENTS)];
    model_event *ours = &player->program->events[pick(player, EVENTS / 2) * 2 + own->index % 2];
    pthread_mutex_lock(&(any < ours ? any : ours)->lock);
    if (any != ours)
        pthread_mutex_lock(&(any < ours ? ours : any)->lock);
    weft_status status = action < 2   ? record(own, ours)
                         : action < 4 ? wait_on_queue(own, any)
                                      : run_graph(player, own, any, ours);
    pthread_mutex_unlock(&any->lock);
    if (any != ours)
        pthread_mutex_unlock(&ours->lock);
    return status;
}

static weft_status take_step(player *player) {
    program *program = player->program;
    model_queue *own = &program->queues[player->index * QUEUES_EACH + pick(player, QUEUES_EACH)];
    model_queue *sibling = &program->queues[own->index ^ 1];
    const uint32_t action = pick(player, 12);
    if (action < 5)
        return use_events(player, own, action);
    if (action < 9)
        return launch(player, own);
    if (action == 9) {
        merge(&own->clock, &sibling->clock, true);
        return weft_queue_follow(own->queue, sibling->queue);
    }
    if (action == 10)
        return wait_on_host(program, &program->events[pick(player, EVENTS)]);
    WEFT_TRY(weft_queue_wait(own->queue));
    expect_set(program, &own->clock);
    return WEFT_OK;
}

static void *play(void *context) {
    player *player = context;
    for (int step = 0; step < STEPS; step++) {
        if (take_step(player) != WEFT_OK) {
            fprintf(stderr, "%s\n", weft_error_message());
            player->program->failures++;
            break;
        }
    }
    return NULL;
}

static void set_up(program *program, weft_device *second_device) {
    program->cells = new_words(CELLS);
    program->cells[0] = CELL_IN_ORDER;
    for (uint32_t i = 0; i < MODEL_QUEUES; i++) {
        model_queue *own = &program->queues[i];
        weft_device *device = i % 2 ? second_device : test_device;
        own->index = i;
        own->is_unordered = i == 2;
        weft_queue_options options = {sizeof options, .wait = i % 3, .unordered = own->is_unordered};
        assert_ok(weft_queue_create(device, &options, &own->queue));
        assert_ok(weft_graph_create(device, NULL, &own->graph));
    }
    for (uint32_t i = 0; i < EVENTS; i++) {
        weft_event_options options = {sizeof options, .wait = i % 3, .timed = i < 2};
        assert_ok(
            weft_event_create(i % 2 ? second_device : test_device, &options, &program->events[i].event));
        pthread_mutex_init(&program->events[i].lock, NULL);
    }
}

static void run_program(unsigned seed, weft_device *second_device) {
    program *program = calloc(1, sizeof *program);
    player players[THREADS];
    set_up(program, second_device);
    for (uint32_t i = 0; i < THREADS; i++) {
        players[i] = (player){.program = program, .index = i, .seed = seed * THREADS + i};
        assert_int_equal(pthread_create(&players[i].thread, NULL, play, &players[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; i++)
        pthread_join(players[i].thread, NULL);
    for (uint32_t i = 0; i < EVENTS; i++)
        weft_event_destroy(program->events[i].event);
    for (uint32_t i = 0; i < MODEL_QUEUES; i++) {
        weft_graph_destroy(program->queues[i].graph);
        weft_queue_destroy(program->queues[i].queue);
        for (uint32_t launch = 1; launch <= program->queues[i].launch_count; launch++)
            program->failures += program->cells[i * STEPS + launch] != CELL_IN_ORDER;
    }
    const int failures = program->failures;
    free_words(program->cells);
    free(program);
    if (failures)
        fail_msg("seed %u broke the model %d times", seed, failures);
}

TEST(programs_on_one_device_keep_to_the_model) {
    for (unsigned seed = 1; seed <= SEEDS; seed++)
        run_program(seed, test_device);
}

TEST(programs_on_two_devices_keep_to_the_model) {
    weft_device *second = test_open_or_skip(other_device_name());
    for (unsigned seed = 1; seed <= SEEDS; seed++)
        run_program(SEEDS + seed, second);
    weft_device_close(second);
}

TEST_MAIN(cmocka_unit_test(programs_on_one_device_keep_to_the_model),
          cmocka_unit_test(programs_on_two_devices_keep_to_the_model))
