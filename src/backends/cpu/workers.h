/*
 * The pool has a seat for each CPU, and a worker for each seat. A host thread that waits for a stream takes a
 * seat as a guest and runs that stream's kernels, while the seat's worker stands by. So about as many threads
 * run as there are CPUs, whether one host thread waits or dozens, and none has to be woken to see a result.
 */
#ifndef WEFT_CPU_WORKERS_H
#define WEFT_CPU_WORKERS_H

#include "backends/cpu/stream.h"

weft_status weft_workers_create(uint32_t seat_count, weft_worker_pool **created);
/* Its streams must be idle. */
void weft_workers_destroy(weft_worker_pool *pool);

weft_status weft_workers_take_stream(weft_worker_pool *pool, weft_stream **stream);
void weft_workers_return_stream(weft_stream *stream);

/* Wakes sleeping workers for a job that has just been offered. */
void weft_workers_announce(weft_worker_pool *pool, uint32_t unit_count);

/* Blocks until the point is reached, and helps to get there unless it is to sleep. */
void weft_workers_wait(weft_stream_point point, weft_wait_mode mode);

#endif
