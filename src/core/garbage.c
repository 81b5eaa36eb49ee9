#include "core/garbage.h"

void weft_queue_add_garbage(weft_queue *queue, weft_garbage *garbage) {
    weft_device *device = queue->device;
    weft_queue_retain(queue);
    pthread_mutex_lock(&device->cleanup_lock);
    if (STAILQ_EMPTY(&queue->garbage))
        TAILQ_INSERT_TAIL(&device->queues_with_garbage, queue, link_with_garbage);
    STAILQ_INSERT_TAIL(&queue->garbage, garbage, link);
    atomic_store(&queue->has_garbage, true);
    weft_queue_retain(queue);
    pthread_mutex_unlock(&device->cleanup_lock);
    /* The queue may have been destroyed just now, and then nobody else will come. */
    weft_queue_collect_garbage(queue);
    weft_queue_release(queue);
}

/* Each piece of garbage has a reference to its queue, which this passes to the caller. */
static weft_garbage *take_if_passed(weft_queue *queue) {
    weft_device *device = queue->device;
    pthread_mutex_lock(&device->cleanup_lock);
    weft_garbage *oldest = STAILQ_FIRST(&queue->garbage);
    const bool is_due = oldest && weft_queue_has_passed(queue, oldest->position);
    if (is_due)
        STAILQ_REMOVE_HEAD(&queue->garbage, link);
    if (is_due && STAILQ_EMPTY(&queue->garbage)) {
        TAILQ_REMOVE(&device->queues_with_garbage, queue, link_with_garbage);
        atomic_store(&queue->has_garbage, false);
    }
    pthread_mutex_unlock(&device->cleanup_lock);
    return is_due ? oldest : NULL;
}

void weft_queue_collect_garbage(weft_queue *queue) {
    if (!atomic_load(&queue->has_garbage) || weft_is_in_host_function())
        return;
    /* The garbage may be all that keeps the device open. */
    weft_device *device = queue->device;
    weft_device_retain(device);
    for (weft_garbage *due = take_if_passed(queue); due; due = take_if_passed(queue)) {
        due->dispose(due);
        weft_queue_release(queue);
    }
    weft_device_release(device);
}

weft_queue *weft_device_next_queue_with_garbage(weft_device *device) {
    pthread_mutex_lock(&device->cleanup_lock);
    weft_queue *queue = TAILQ_FIRST(&device->queues_with_garbage);
    if (queue) {
        TAILQ_REMOVE(&device->queues_with_garbage, queue, link_with_garbage);
        TAILQ_INSERT_TAIL(&device->queues_with_garbage, queue, link_with_garbage);
        weft_queue_retain(queue);
    }
    pthread_mutex_unlock(&device->cleanup_lock);
    return queue;
}
