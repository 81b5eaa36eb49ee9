#include "backends/gpu/host_runner.h"

#include "core/heap.h"
#include "core/thread.h"

#include <string.h>

enum { RING_TASKS = 1024 };

static void run_command(const weft_command *command) {
    if (command->kind == WEFT_COMMAND_HOST)
        weft_host_command_run(&command->host);
    else if (command->kind == WEFT_COMMAND_COPY)
        memcpy(command->copy.target, command->copy.source, command->copy.bytes);
    else
        memset(command->fill.target, command->fill.byte, command->fill.bytes);
}

static bool take_task(weft_host_runner *runner, weft_host_task *task) {
    pthread_mutex_lock(&runner->count_lock);
    while (runner->taken_count == runner->added_count && !runner->is_stopping)
        pthread_cond_wait(&runner->has_changed, &runner->count_lock);
    const bool has_task = runner->taken_count < runner->added_count;
    if (has_task)
        *task = runner->ring[runner->taken_count++ % RING_TASKS];
    pthread_cond_broadcast(&runner->has_changed);
    pthread_mutex_unlock(&runner->count_lock);
    return has_task;
}

static void add_task(weft_host_runner *runner, const weft_host_task *task) {
    pthread_mutex_lock(&runner->count_lock);
    while (runner->added_count - runner->taken_count == RING_TASKS)
        pthread_cond_wait(&runner->has_changed, &runner->count_lock);
    runner->ring[runner->added_count++ % RING_TASKS] = *task;
    pthread_cond_broadcast(&runner->has_changed);
    pthread_mutex_unlock(&runner->count_lock);
}

static void *run_tasks(void *context) {
    weft_host_runner *runner = context;
    weft_host_task task;
    while (take_task(runner, &task)) {
        if (runner->gate->await(runner->queue, &task))
            run_command(&task.command);
        runner->gate->open(runner->queue, &task);
    }
    return NULL;
}

void weft_host_runner_init(weft_host_runner *runner, weft_queue *queue, const weft_host_gate *gate) {
    *runner = (weft_host_runner){.queue = queue,
                                 .gate = gate,
                                 .submit_lock = PTHREAD_MUTEX_INITIALIZER,
                                 .count_lock = PTHREAD_MUTEX_INITIALIZER,
                                 .has_changed = PTHREAD_COND_INITIALIZER};
}

void weft_host_runner_finish(weft_host_runner *runner) {
    if (!runner->ring)
        return;
    pthread_mutex_lock(&runner->count_lock);
    runner->is_stopping = true;
    pthread_cond_broadcast(&runner->has_changed);
    pthread_mutex_unlock(&runner->count_lock);
    pthread_join(runner->thread, NULL);
    weft_heap_free(runner->ring);
}

static weft_status start_thread(weft_host_runner *runner) {
    runner->ring = weft_heap_allocate_array(RING_TASKS, sizeof *runner->ring);
    if (!runner->ring)
        return WEFT_ERROR_MEMORY;
    const weft_status status = weft_thread_start("weft-host", run_tasks, runner, &runner->thread);
    if (status != WEFT_OK) {
        weft_heap_free(runner->ring);
        runner->ring = NULL;
    }
    return status;
}

weft_status weft_host_runner_start(weft_host_runner *runner) {
    pthread_mutex_lock(&runner->submit_lock);
    const weft_status status = runner->ring ? WEFT_OK : start_thread(runner);
    pthread_mutex_unlock(&runner->submit_lock);
    return status;
}

weft_status weft_host_runner_submit(weft_host_runner *runner, const weft_command *command) {
    WEFT_TRY(weft_host_runner_start(runner));
    weft_host_task task = {.command = *command};
    pthread_mutex_lock(&runner->submit_lock);
    const weft_status status = runner->gate->shut(runner->queue, &task);
    if (status == WEFT_OK)
        add_task(runner, &task);
    pthread_mutex_unlock(&runner->submit_lock);
    return status;
}
