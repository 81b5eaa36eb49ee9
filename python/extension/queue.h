/* Queues, and the Python objects that their pending work keeps alive. */
#ifndef PYWEFT_QUEUE_H
#define PYWEFT_QUEUE_H

#include "extension.h"

typedef struct queue_object {
    PyObject ob_base;
    weft_queue *queue;
    weft_device *device;
    bool runs_on_host;   /* its kernels can use any host memory */
    bool is_synchronous; /* work is done when its call returns */
    weft_event *wait_event;
    PyObject *stream; /* the owner of a wrapped CUDA stream */

    /* Two lists of objects. `older` can go once `older_event` is complete, and `newer` then takes its place.
     */
    PyObject *newer, *older;
    weft_event *older_event;
    uint64_t hold_count;

    PyObject *recording; /* while a graph records: the list of what that graph keeps alive */
    unsigned user_count; /* threads that are using the queue with the GIL released */
} queue_object;

/* Keeps `object` alive until the queue has passed all that is on it now. Out of memory, it keeps it for good.
 */
void queue_hold(queue_object *queue, PyObject *object);

/* Waits for the work so far, with the GIL released. Ctrl-C ends the wait, and the work goes on. */
bool queue_wait(queue_object *queue);

/* Makes later work on `queue` wait for what is on `leader`, which may be NULL or the same. */
bool queue_follow(queue_object *queue, queue_object *leader);

/* A new reference. */
PyObject *device_name(const weft_device *device);

/* The borrowed queue of calls that name only a device, or with None only host memory. */
queue_object *default_queue(PyObject *name);
queue_object *default_queue_on(const weft_device *device);

#endif
