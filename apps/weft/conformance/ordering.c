/* Work goes back and forth between two queues, directly and in a graph. */
#include "conformance.h"

#include "ordering.kernel.c"

enum { WORD_COUNT = 8192, TURN_COUNT = 10 };

typedef struct relay {
    uint32_t *first, *second, *pinned;
    weft_event *event;
    weft_graph *graph;
} relay;

static void stir_on_host(void *context) {
    uint32_t *words = context;
    for (size_t i = 0; i < WORD_COUNT; i++)
        words[i] = words[i] * 69069U + 1;
}

/* Begins and ends on the first queue. */
static weft_status queue_turn(trial *self, const relay *parts, uint32_t salt) {
    weft_queue *queue = self->queue, *other = self->second_queue;
    const size_t bytes = sizeof(uint32_t) * WORD_COUNT;
    WEFT_TRY(WEFT_LAUNCH(queue, stir, weft_cover(WORD_COUNT), .target = parts->first, .source = parts->second,
                         .count = WORD_COUNT, .salt = salt));
    WEFT_TRY(weft_event_record(queue, parts->event));
    WEFT_TRY(weft_queue_wait_event(other, parts->event));
    WEFT_TRY(weft_copy(other, parts->pinned, parts->first, bytes));
    WEFT_TRY(weft_call_host(other, stir_on_host, parts->pinned));
    WEFT_TRY(weft_fill(other, parts->second, (uint8_t)salt, bytes / 4));
    WEFT_TRY(WEFT_LAUNCH(other, stir, weft_cover(WORD_COUNT), .target = parts->second,
                         .source = parts->pinned, .count = WORD_COUNT));
    return weft_queue_follow(queue, other);
}

static weft_status queue_directly(trial *self, relay *parts) {
    for (uint32_t turn = 0; turn < TURN_COUNT; turn++)
        WEFT_TRY(queue_turn(self, parts, turn));
    WEFT_TRY(weft_event_record(self->queue, parts->event));
    return weft_event_wait(parts->event);
}

/* The graph is changed in one argument between launches, and recorded again halfway. */
static weft_status queue_as_graph(trial *self, relay *parts) {
    WEFT_TRY(weft_graph_create(self->device, NULL, &parts->graph));
    for (uint32_t turn = 0; turn < TURN_COUNT; turn++) {
        if (turn % (TURN_COUNT / 2) == 0) {
            WEFT_TRY(weft_graph_begin(self->queue, parts->graph));
            WEFT_TRY(queue_turn(self, parts, turn));
            WEFT_TRY(weft_graph_end(parts->graph));
        }
        WEFT_TRY(weft_graph_set_argument(parts->graph, 0, "salt", &turn, sizeof turn));
        WEFT_TRY(weft_graph_launch(self->queue, parts->graph));
    }
    return WEFT_OK;
}

static weft_status run_relay(trial *self, relay *parts, weft_status (*queue_turns)(trial *, relay *)) {
    WEFT_TRY(TRIAL_RANDOM(self, &parts->first, WORD_COUNT, 8));
    WEFT_TRY(TRIAL_RANDOM(self, &parts->second, WORD_COUNT, 9));
    WEFT_TRY(
        trial_allocate(self, WEFT_MEMORY_PINNED, sizeof(uint32_t) * WORD_COUNT, 0, (void **)&parts->pinned));
    WEFT_TRY(weft_event_create(self->device, NULL, &parts->event));
    WEFT_TRY(queue_turns(self, parts));
    return TRIAL_KEEP(self, "words that went between two queues", parts->second, WORD_COUNT);
}

static weft_status check_relay(trial *self, weft_status (*queue_turns)(trial *, relay *)) {
    relay parts = {0};
    const weft_status status = run_relay(self, &parts, queue_turns);
    weft_graph_destroy(parts.graph);
    weft_event_destroy(parts.event);
    return status;
}

weft_status check_events(trial *self) {
    return check_relay(self, queue_directly);
}

weft_status check_graphs(trial *self) {
    return check_relay(self, queue_as_graph);
}
