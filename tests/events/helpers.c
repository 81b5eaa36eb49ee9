#include "events/helpers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SECONDS_UNTIL_HUNG = 20 };

static weft_queue *new_queue_with(weft_device *device, const weft_queue_options *options) {
    weft_queue *queue = NULL;
    assert_ok(weft_queue_create(device, options, &queue));
    return queue;
}

weft_queue *new_queue(void) {
    return new_queue_with(test_device, NULL);
}

weft_queue *new_unordered_queue(void) {
    return new_queue_with(test_device, &(weft_queue_options){sizeof(weft_queue_options), .unordered = true});
}

weft_queue *new_queue_on(const char *name) {
    weft_device *device = NULL;
    assert_ok(weft_device_open(name, &device));
    weft_queue *queue = new_queue_with(device, NULL);
    weft_device_close(device);
    return queue;
}

const char *other_device_name(void) {
    return test_device_is("threads") ? "serial" : "threads";
}

static weft_event *new_event_with(const weft_event_options *options) {
    weft_event *event = NULL;
    assert_ok(weft_event_create(test_device, options, &event));
    return event;
}

weft_event *new_event(void) {
    return new_event_with(NULL);
}

weft_event *new_timed_event(void) {
    return new_event_with(&(weft_event_options){sizeof(weft_event_options), .timed = true});
}

weft_graph *new_graph(void) {
    weft_graph *graph = NULL;
    assert_ok(weft_graph_create(test_device, NULL, &graph));
    return graph;
}

uint32_t *new_words(size_t count) {
    void *words = NULL;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, count * sizeof(uint32_t), &words));
    memset(words, 0, count * sizeof(uint32_t));
    add(test_queue, words, 0);
    assert_ok(weft_queue_wait(test_queue));
    return words;
}

void free_words(uint32_t *words) {
    assert_ok(weft_free(test_queue, words));
}

void add(weft_queue *queue, uint32_t *target, uint32_t amount) {
    assert_ok(WEFT_LAUNCH(queue, add_late, weft_blocks(1), .target = target, .amount = amount));
}

void add_slowly(weft_queue *queue, uint32_t *target, uint32_t amount) {
    assert_ok(
        WEFT_LAUNCH(queue, add_late, weft_blocks(1), .target = target, .amount = amount, .delay = SLOW));
}

void add_from(weft_queue *queue, uint32_t *target, uint32_t *source) {
    assert_ok(WEFT_LAUNCH(queue, add_late, weft_blocks(1), .target = target, .source = source));
}

bool is_complete(weft_event *event) {
    bool answer = false;
    assert_ok(weft_event_is_complete(event, &answer));
    return answer;
}

bool is_idle(weft_queue *queue) {
    bool answer = false;
    assert_ok(weft_queue_is_idle(queue, &answer));
    return answer;
}

void skip_if_synchronous(void) {
    if (test_device_is("serial"))
        skip_test("no work is ever pending on serial");
}

/* A gate that stays shut means that something waited which should not have. */
static void pass_gate(void *gate) {
    const struct timespec deadline = {.tv_sec = time(NULL) + SECONDS_UNTIL_HUNG};
    while (sem_timedwait(&((struct gate *)gate)->opened, &deadline) != 0) {
        if (errno == ETIMEDOUT) {
            fputs("a gate was never opened\n", stderr);
            _Exit(EXIT_FAILURE);
        }
    }
}

void gate_shut(gate *gate, weft_queue *queue) {
    sem_init(&gate->opened, 0, 0);
    assert_ok(weft_call_host(queue, pass_gate, gate));
}

void gate_open(gate *gate) {
    sem_post(&gate->opened);
}

void launch_plain(weft_queue *queue, plain_kernel *plain, weft_cpu_entry *entry, uint64_t blocks,
                  void *context) {
    if (!plain->kernel.images) {
        plain->images[0] = (weft_image){.target = WEFT_IMAGE_SERIAL, .entry = entry};
        plain->images[1] = (weft_image){.target = WEFT_IMAGE_THREADS, .entry = entry};
        plain->kernel = (weft_kernel){.version = WEFT_KERNEL_VERSION,
                                      .lanes = 32,
                                      .name = "plain",
                                      .file = __FILE__,
                                      .argument_bytes = sizeof context,
                                      .images = plain->images,
                                      .image_count = 2,
                                      .cache = &plain->cache};
    }
    assert_ok(weft_launch(queue, &plain->kernel, weft_blocks(blocks), &context, sizeof context));
}

weft_table *new_samples(uint64_t capacity) {
    weft_table *table = NULL;
    const weft_table_options options = {sizeof options, .capacity = capacity};
    assert_ok(weft_table_create(test_queue, &samples_schema, &options, &table));
    return table;
}

void sleep_milliseconds(long milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}
