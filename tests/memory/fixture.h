/* What the tests of memory share. */
#ifndef WEFT_TESTS_MEMORY_FIXTURE_H
#define WEFT_TESTS_MEMORY_FIXTURE_H

#include "harness/test.h"

#include <semaphore.h>
#include <weft/weft.h>

enum { KIB = 1024, MIB = 1024 * 1024 };

/* Keeps a queue busy until it is opened. Allocate beforehand: a driver may wait for all queues to allocate.
 */
typedef struct gate {
    sem_t opened;
    weft_queue *queue;
} gate;

/* Skips the test on a device whose queues are never busy. */
void require_asynchronous_device(void);
void gate_close(gate *self, weft_queue *queue);
/* Also waits for the queue. */
void gate_open(gate *self);

weft_queue *new_queue(void);
/* A pool of its own over the driver. `max_bytes` may be 0. */
weft_resource *new_pool(weft_memory_kind kind, size_t max_bytes);
bool has_kind(weft_memory_kind kind);

void *allocate(weft_resource *resource, weft_queue *queue, size_t bytes);
void *allocate_labelled(weft_resource *resource, size_t bytes, const char *label);
/* Leaves `count` idle blocks of `bytes` in the pool. */
void warm_up(weft_resource *pool, size_t bytes, size_t count);
weft_resource_info describe(weft_resource *resource);

/* Reads memory of any kind through `queue`, and waits. */
bool holds_only(weft_queue *queue, const void *memory, uint8_t byte, size_t bytes);

#endif
