#include "backends/gpu/host_runner.h"

#include "core/heap.h"
#include "core/thread.h"

#include <string.h>

static void run_command(const weft_command *command) {
    if (command->kind == WEFT_COMMAND_HOST)
        weft_host_command_run(&command->host);
    else if (command->kind == WEFT_COMMAND_COPY)
        memcpy(command->copy.target, command->copy.source, command->copy.bytes);
    else
        memset(command->fill.target, command->fill.byte, command->fill.bytes);
}

static weft_host_task *take_task(weft_host_runner *runner) {
    pthread_mutex_lock(&runner->list_lock);
    while (!runner->first && !runner->is_stopping)
        pthread_cond_wait(&runner->has_news, &runner->list_lock);
    weft_host_task *task = runner->first;
    if (task)
        runner->first = task->next;
    pthread_mutex_unlock(&runner->list_lock);
    return task;
}

static void *run_tasks(void *context) {
    weft_host_runner *runner = context;
    for (weft_host_task *taken = take_task(runner); taken; taken = take_task(runner)) {
        weft_host_task task = *taken;
        weft_heap_free(taken);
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
                                 .list_lock = PTHREAD_MUTEX_INITIALIZER,
                                 .has_news = PTHREAD_COND_INITIALIZER};
}

void weft_host_runner_finish(weft_host_runner *runner) {
    if (!runner->is_started)
        return;
    pthread_mutex_lock(&runner->list_lock);
    runner->is_stopping = true;
    pthread_cond_signal(&runner->has_news);
    pthread_mutex_unlock(&runner->list_lock);
    pthread_join(runner->thread, NULL);
}

weft_status weft_host_runner_start(weft_host_runner *runner) {
    pthread_mutex_lock(&runner->submit_lock);
    const weft_status status =
        runner->is_started ? WEFT_OK : weft_thread_start("weft-host", run_tasks, runner, &runner->thread);
    runner->is_started = status == WEFT_OK;
    pthread_mutex_unlock(&runner->submit_lock);
    return status;
}

static weft_status append_task(weft_host_runner *runner, weft_host_task *task) {
    WEFT_TRY(runner->gate->shut(runner->queue, task));
    pthread_mutex_lock(&runner->list_lock);
    *(runner->first ? &runner->last->next : &runner->first) = task;
    runner->last = task;
    pthread_cond_signal(&runner->has_news);
    pthread_mutex_unlock(&runner->list_lock);
    return WEFT_OK;
}

weft_status weft_host_runner_submit(weft_host_runner *runner, const weft_command *command) {
    WEFT_TRY(weft_host_runner_start(runner));
    weft_host_task *task = weft_heap_allocate(sizeof *task);
    if (!task)
        return WEFT_ERROR_MEMORY;
    task->command = *command;
    pthread_mutex_lock(&runner->submit_lock);
    const weft_status status = append_task(runner, task);
    pthread_mutex_unlock(&runner->submit_lock);
    if (status != WEFT_OK)
        weft_heap_free(task);
    return status;
}
