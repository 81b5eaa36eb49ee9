/* What the tests of queues, events and graphs share. Whatever cannot be made fails the test. */
#ifndef WEFT_TESTS_EVENTS_HELPERS_H
#define WEFT_TESTS_EVENTS_HELPERS_H

#include "events/kernels.h"
#include "harness/test.h"

#include <semaphore.h>
#include <weft/memory.h>
#include <weft/weft.h>

/* Rounds of idle work that take about a millisecond. */
enum { SLOW = 200000 };

weft_queue *new_queue(void);
weft_queue *new_unordered_queue(void);
weft_event *new_event(void);
weft_event *new_timed_event(void);
weft_graph *new_graph(void);

/* A queue on the device with this name. It alone keeps the device open. */
weft_queue *new_queue_on(const char *name);
/* A CPU device that is not the one under test. */
const char *other_device_name(void);

/* Zeroed pinned memory. add_late has been launched before this returns, so a gate cannot hold up its loading.
 */
uint32_t *new_words(size_t count);
void free_words(uint32_t *words);

void add(weft_queue *queue, uint32_t *target, uint32_t amount);
void add_slowly(weft_queue *queue, uint32_t *target, uint32_t amount);
/* Adds what is at `source` when the kernel starts. */
void add_from(weft_queue *queue, uint32_t *target, uint32_t *source);

bool is_complete(weft_event *event);
bool is_idle(weft_queue *queue);

/* Holds a queue up until it is opened. Not for a synchronous device. */
typedef struct gate {
    sem_t opened;
} gate;

void skip_if_synchronous(void);
void gate_shut(gate *gate, weft_queue *queue);
void gate_open(gate *gate);

/* A kernel that is a plain function, which may block. It runs on `serial` and `threads`. */
typedef struct plain_kernel {
    weft_kernel kernel;
    weft_kernel_cache cache;
    weft_image images[2];
} plain_kernel;

/* `plain` is static, and always gets the same `entry`. Its arguments are the one pointer `context`. */
void launch_plain(weft_queue *queue, plain_kernel *plain, weft_cpu_entry *entry, uint64_t blocks,
                  void *context);

/* An empty table of samples in device memory. */
weft_table *new_samples(uint64_t capacity);

void sleep_milliseconds(long milliseconds);

#endif
