/* The thread that chooses and runs commands. */
#include "tasks.h"

#include "core/heap.h"
#include "core/thread.h"

#include <string.h>

static bool is_wanted(const check_queue *queue) {
    return !has_passed(queue, queue->wanted);
}

/* The record that the queue's first command still waits for, or NULL. */
static const check_signal *obstacle_of(const check_queue *queue) {
    if (!queue->first || queue->first->command.kind != WEFT_COMMAND_WAIT)
        return NULL;
    const check_signal *signal = queue->first->command.event.signal->state;
    return signal->queue ? signal : NULL;
}

static bool can_run(const check_queue *queue) {
    return queue->first && !queue->is_calling_host && !obstacle_of(queue);
}

static void want_obstacles(const weft_check_engine *engine) {
    for (const check_queue *queue = engine->queues; queue; queue = queue->next) {
        for (const check_queue *waiter = queue; is_wanted(waiter) && obstacle_of(waiter);
             waiter = obstacle_of(waiter)->queue)
            want(obstacle_of(waiter)->queue, obstacle_of(waiter)->number);
    }
}

/* While any command is wanted, the latest that can run goes first: a consumer overtakes its producer unless
 * an event holds it back. */
static check_queue *choose_queue(const weft_check_engine *engine) {
    check_queue *latest = NULL;
    bool is_any_wanted = false;
    want_obstacles(engine);
    for (check_queue *queue = engine->queues; queue; queue = queue->next) {
        if (!can_run(queue) || !(is_wanted(queue) || queue->first->is_speculable))
            continue;
        is_any_wanted |= is_wanted(queue);
        if (!latest || queue->first->stamp.number > latest->first->stamp.number)
            latest = queue;
    }
    return is_any_wanted ? latest : NULL;
}

static void finish_first(check_queue *queue) {
    task *done = queue->first;
    if (done->command.kind == WEFT_COMMAND_RECORD) {
        done->command.event.signal->nanoseconds = weft_nanoseconds();
        ((check_signal *)done->command.event.signal->state)->queue = NULL;
    }
    if (done->command.kind == WEFT_COMMAND_RECORD || done->command.kind == WEFT_COMMAND_WAIT)
        weft_signal_release(done->command.event.signal);
    queue->first = done->next;
    queue->pending--;
    queue->engine->finished_count++;
    weft_heap_free(done);
    pthread_cond_broadcast(&queue->engine->work_done);
}

static void run_launch(weft_check_engine *engine, const task *work) {
    const weft_launch_command *command = &work->command.launch;
    const weft_check_launch launch = {.kernel = command->program->kernel,
                                      .entry = command->program->entry,
                                      .arguments = work->arguments,
                                      .shape = command->shape,
                                      .stamp = work->stamp,
                                      .past = {&work->clock, work->turns_when_queued}};
    /* After a fault, what a kernel reads cannot be trusted. */
    if (weft_device_check_fault(engine->device) == WEFT_OK &&
        weft_runner_run(engine->runner, &launch) != WEFT_OK)
        weft_device_report_fault(engine->device, "%s", weft_error_message());
}

static void run_on_device(weft_check_engine *engine, const task *work) {
    const weft_command *command = &work->command;
    if (command->kind == WEFT_COMMAND_RECORD || command->kind == WEFT_COMMAND_WAIT)
        return;
    pthread_mutex_unlock(&engine->lock);
    weft_check_memory_set_open(&engine->memory, true);
    if (command->kind == WEFT_COMMAND_LAUNCH)
        run_launch(engine, work);
    else if (command->kind == WEFT_COMMAND_COPY)
        memmove(command->copy.target, command->copy.source, command->copy.bytes);
    else
        memset(command->fill.target, command->fill.byte, command->fill.bytes);
    pthread_mutex_lock(&engine->lock);
}

static void *call_host(void *context) {
    check_queue *queue = context;
    weft_check_engine *engine = queue->engine;
    weft_host_command_run(&queue->first->command.host);
    pthread_mutex_lock(&engine->lock);
    queue->is_calling_host = false;
    finish_first(queue);
    pthread_cond_signal(&engine->work_wanted);
    pthread_mutex_unlock(&engine->lock);
    return NULL;
}

/* A host function may block, so it gets a thread of its own if one is to be had. */
static void start_host_call(check_queue *queue) {
    weft_check_engine *engine = queue->engine;
    join_host_thread(queue);
    queue->is_calling_host = true;
    queue->has_host_thread =
        weft_thread_start("weft-check-host", call_host, queue, &queue->host_thread) == WEFT_OK;
    if (!queue->has_host_thread) {
        pthread_mutex_unlock(&engine->lock);
        call_host(queue);
        pthread_mutex_lock(&engine->lock);
    }
}

static void run_first(check_queue *queue) {
    queue->first->stamp.turn = ++queue->engine->started_count;
    if (queue->first->command.kind == WEFT_COMMAND_HOST) {
        weft_check_memory_set_open(&queue->engine->memory, false);
        start_host_call(queue);
    } else {
        run_on_device(queue->engine, queue->first);
        finish_first(queue);
    }
}

static void *serve(void *context) {
    weft_check_engine *engine = context;
    pthread_mutex_lock(&engine->lock);
    while (!engine->is_stopping) {
        check_queue *queue = choose_queue(engine);
        if (queue) {
            run_first(queue);
            continue;
        }
        weft_check_memory_set_open(&engine->memory, false);
        if (engine->finished_count == engine->queued_count)
            weft_runner_settle(engine->runner);
        pthread_cond_wait(&engine->work_wanted, &engine->lock);
    }
    pthread_mutex_unlock(&engine->lock);
    return NULL;
}

static void destroy_engine(weft_check_engine *engine) {
    weft_runner_destroy(engine->runner);
    weft_check_memory_release(&engine->memory);
    pthread_cond_destroy(&engine->work_wanted);
    pthread_cond_destroy(&engine->work_done);
    pthread_mutex_destroy(&engine->lock);
    weft_heap_free(engine);
}

weft_status weft_check_engine_start(weft_device *device, uint64_t seed) {
    weft_check_engine *engine = weft_heap_allocate(sizeof *engine);
    if (!engine)
        return WEFT_ERROR_MEMORY;
    *engine = (weft_check_engine){.device = device,
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .work_wanted = PTHREAD_COND_INITIALIZER,
                                  .work_done = PTHREAD_COND_INITIALIZER};
    weft_check_memory_init(&engine->memory);
    weft_status status = weft_runner_create(seed, &engine->runner);
    if (status == WEFT_OK)
        status = weft_thread_start("weft-check", serve, engine, &engine->thread);
    if (status == WEFT_OK)
        device->state = engine;
    else
        destroy_engine(engine);
    return status;
}

void weft_check_engine_stop(weft_device *device) {
    weft_check_engine *engine = device->state;
    pthread_mutex_lock(&engine->lock);
    engine->is_stopping = true;
    pthread_cond_signal(&engine->work_wanted);
    pthread_mutex_unlock(&engine->lock);
    pthread_join(engine->thread, NULL);
    destroy_engine(engine);
}
