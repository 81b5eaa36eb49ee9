/* The way of a checked command: into a graph, onto a subqueue of an unordered queue, or to the back end. */
#ifndef WEFT_CORE_SUBMIT_H
#define WEFT_CORE_SUBMIT_H

#include "core/backend.h"

weft_status weft_copy_check(void *target, const void *source, size_t bytes, weft_command *command);
weft_status weft_fill_check(void *target, uint8_t byte, size_t bytes, weft_command *command);

/* Runs a launch, copy, fill or host function on an in-order queue that is not recording. */
weft_status weft_queue_execute(weft_queue *queue, const weft_command *command);

/* To be called after, and only after, the back end has taken a command: see weft_queue_position. */
static inline void weft_queue_count_command(weft_queue *queue) {
    if (!queue->device->backend->is_synchronous)
        atomic_fetch_add_explicit(&queue->submitted, 1, memory_order_release);
}

/* Notes that the queue has been seen past `position`. */
void weft_queue_note_passed(weft_queue *queue, uint64_t position);

/* weft_queue_is_idle, without its checks. */
weft_status weft_queue_query(weft_queue *queue, bool *is_idle);

/* Gives NULL if the queue has passed `position`. Else, a held signal that follows it, whose device is
 * retained.
 */
weft_status weft_queue_signal_position(weft_queue *queue, uint64_t position, weft_signal **signal);

/* Fails in a host function, where a wait could only be for itself or hold up the driver. */
weft_status weft_check_may_block(void);

/* Copies a label, or makes one of `noun` and `number`. */
void weft_label_set(char label[WEFT_LABEL_BYTES], const char *given, const char *noun, uint64_t number);

weft_status weft_wait_mode_check(uint32_t mode);

#endif
