/* Putting commands off, and asking for them. */
#include "tasks.h"

#include "core/heap.h"

#include <string.h>

enum { MOST_PENDING = 1024 };

weft_status weft_check_queue_create(weft_queue *queue) {
    weft_check_engine *engine = queue->device->state;
    check_queue *made = weft_heap_allocate(sizeof *made);
    if (!made)
        return WEFT_ERROR_MEMORY;
    pthread_mutex_lock(&engine->lock);
    *made = (check_queue){
        .next = engine->queues, .engine = engine, .slot = engine->queues_ever++ % WEFT_CHECK_QUEUE_SLOTS};
    queue->state = engine->queues = made;
    pthread_mutex_unlock(&engine->lock);
    return WEFT_OK;
}

static void wait_until_passed(check_queue *queue, uint64_t number) {
    want(queue, number);
    while (!has_passed(queue, number))
        pthread_cond_wait(&queue->engine->work_done, &queue->engine->lock);
}

void weft_check_queue_destroy(weft_queue *queue) {
    check_queue *own = queue->state;
    weft_check_engine *engine = own->engine;
    pthread_mutex_lock(&engine->lock);
    wait_until_passed(own, engine->queued_count);
    check_queue **link = &engine->queues;
    while (*link != own)
        link = &(*link)->next;
    *link = own->next;
    pthread_mutex_unlock(&engine->lock);
    join_host_thread(own);
    weft_heap_free(own);
}

static bool is_speculable(weft_check_engine *engine, const weft_command *command) {
    if (command->kind == WEFT_COMMAND_COPY || command->kind == WEFT_COMMAND_FILL) {
        const void *target = command->kind == WEFT_COMMAND_COPY ? command->copy.target : command->fill.target;
        return weft_check_memory_locate(&engine->memory, target) == WEFT_MEMORY_DEVICE;
    }
    return command->kind != WEFT_COMMAND_HOST;
}

static void bind_signal(check_queue *queue, const task *work) {
    check_signal *signal = work->command.event.signal->state;
    weft_signal_retain(work->command.event.signal);
    if (work->command.kind == WEFT_COMMAND_RECORD)
        *signal = (check_signal){queue, work->stamp.number, queue->clock};
    else
        weft_check_clock_merge(&queue->clock, &signal->clock);
}

static void append(check_queue *queue, task *work) {
    work->stamp = (weft_check_stamp){.number = ++queue->engine->queued_count, .slot = queue->slot};
    queue->clock.latest[queue->slot] = work->stamp.number;
    if (work->command.kind == WEFT_COMMAND_RECORD || work->command.kind == WEFT_COMMAND_WAIT)
        bind_signal(queue, work);
    work->clock = queue->clock;
    work->turns_when_queued = queue->engine->started_count;
    *(queue->first ? &queue->last->next : &queue->first) = work;
    queue->last = work;
    queue->pending++;
}

/* Runs the older half of a full queue. */
static void make_room(check_queue *queue) {
    if (queue->pending < MOST_PENDING)
        return;
    const task *middle = queue->first;
    for (int i = 0; i < MOST_PENDING / 2; i++)
        middle = middle->next;
    wait_until_passed(queue, middle->stamp.number);
}

weft_status weft_check_queue_submit(weft_queue *queue, const weft_command *command) {
    weft_check_engine *engine = queue->device->state;
    const size_t argument_bytes =
        command->kind == WEFT_COMMAND_LAUNCH ? command->launch.program->kernel->argument_bytes : 0;
    task *work = weft_heap_allocate(sizeof *work + argument_bytes);
    if (!work)
        return WEFT_ERROR_MEMORY;
    work->command = *command;
    work->is_speculable = is_speculable(engine, command);
    if (argument_bytes > 0)
        memcpy(work->arguments, command->launch.arguments, argument_bytes);
    pthread_mutex_lock(&engine->lock);
    make_room(queue->state);
    append(queue->state, work);
    pthread_mutex_unlock(&engine->lock);
    return WEFT_OK;
}

weft_status weft_check_queue_wait(weft_queue *queue) {
    weft_check_engine *engine = queue->device->state;
    pthread_mutex_lock(&engine->lock);
    wait_until_passed(queue->state, engine->queued_count);
    pthread_mutex_unlock(&engine->lock);
    return WEFT_OK;
}

weft_status weft_check_queue_query(weft_queue *queue, bool *is_idle) {
    weft_check_engine *engine = queue->device->state;
    pthread_mutex_lock(&engine->lock);
    want(queue->state, engine->queued_count);
    *is_idle = has_passed(queue->state, engine->queued_count);
    pthread_mutex_unlock(&engine->lock);
    return WEFT_OK;
}

weft_status weft_check_signal_create(weft_signal *signal) {
    signal->state = weft_heap_allocate(sizeof(check_signal));
    return signal->state ? WEFT_OK : WEFT_ERROR_MEMORY;
}

void weft_check_signal_destroy(weft_signal *signal) {
    weft_heap_free(signal->state);
}

static bool ask_about(const weft_signal *signal, bool until_complete) {
    weft_check_engine *engine = signal->device->state;
    const check_signal *own = signal->state;
    pthread_mutex_lock(&engine->lock);
    if (own->queue)
        want(own->queue, own->number);
    while (until_complete && own->queue)
        pthread_cond_wait(&engine->work_done, &engine->lock);
    const bool is_complete = !own->queue;
    pthread_mutex_unlock(&engine->lock);
    return is_complete;
}

weft_status weft_check_signal_wait(weft_signal *signal) {
    ask_about(signal, true);
    return WEFT_OK;
}

weft_status weft_check_signal_query(weft_signal *signal, bool *is_complete) {
    *is_complete = ask_about(signal, false);
    return WEFT_OK;
}
