/*
 * The worker pool of the threads back end. It has a *slot* for each CPU, and a worker thread for each slot.
 *
 * A *calling thread*, one of the program's own that waits for a queue, takes a slot and runs that queue's
 * jobs, while the slot's worker stands by. So about as many threads run as there are CPUs, whether one thread
 * waits or dozens, and none has to be woken to see a result. A calling thread runs only the work that it is
 * waiting for.
 *
 * Workers serve the queues in turn. While another queue has a job that no calling thread attends, a worker
 * moves on at the end of its time slice, even in the middle of a kernel. A worker that stands by still looks
 * for such jobs. So no queue waits for the whole of another's kernel.
 *
 * A slot is taken with one atomic operation. The pool's only lock guards its lists of task queues.
 */
#ifndef WEFT_CPU_WORKERS_H
#define WEFT_CPU_WORKERS_H

#include "backends/cpu/task_queue.h"

typedef struct weft_worker_pool weft_worker_pool;

weft_status weft_workers_create(uint32_t slot_count, weft_worker_pool **created);
/* Its queues must be idle. */
void weft_workers_destroy(weft_worker_pool *pool);

weft_status weft_workers_take_queue(weft_worker_pool *pool, weft_task_queue **queue);
void weft_workers_return_queue(weft_worker_pool *pool, weft_task_queue *queue);

/* Blocks until the point is reached, and helps to get there unless it is to sleep. */
void weft_workers_wait(weft_worker_pool *pool, weft_task_point point, weft_wait_mode mode);

#endif
