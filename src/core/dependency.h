/* Making a queue wait for a signal, which may be of another device. */
#ifndef WEFT_CORE_DEPENDENCY_H
#define WEFT_CORE_DEPENDENCY_H

#include "core/signal.h"

/* For a retained signal. It goes to the back end, even if the queue is recording a graph. */
weft_status weft_queue_wait_signal(weft_queue *queue, weft_signal *signal);

/* The way that works for any signal: a host function that blocks until it is complete. */
weft_status weft_queue_wait_on_host(weft_queue *queue, weft_signal *signal);

/* Fails if there was a fault on the queue's device, or on another whose results it has waited for. */
weft_status weft_queue_check_faults(weft_queue *queue);

#endif
