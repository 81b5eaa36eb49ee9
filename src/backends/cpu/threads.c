/* The threads back end: a task queue for each queue, over one pool of workers. */
#include "backends/cpu/host.h"
#include "backends/cpu/workers.h"

/* A covering grid has several blocks for each worker, so that there is something to steal. */
enum { MIN_ITEMS_PER_BLOCK = 64, COVER_BLOCKS_PER_WORKER = 8, ITEM_BLOCKS_PER_WORKER = 32 };

static weft_status describe(uint32_t index, weft_device_info *info) {
    (void)index;
    uint32_t count = 0;
    WEFT_TRY(weft_host_count_workers(&count));
    return weft_host_describe(count, info);
}

static weft_status open_device(weft_device *device) {
    weft_worker_pool *pool = NULL;
    WEFT_TRY(weft_workers_create(device->info.compute_units, &pool));
    device->state = pool;
    return WEFT_OK;
}

static void close_device(weft_device *device) {
    weft_workers_destroy(device->state);
}

static weft_status prepare(weft_device *device, weft_program *program) {
    uint64_t workers = device->info.compute_units;
    program->items_per_block = MIN_ITEMS_PER_BLOCK;
    program->max_cover_blocks = workers == 1 ? 1 : workers * COVER_BLOCKS_PER_WORKER;
    program->max_item_blocks = workers == 1 ? 1 : workers * ITEM_BLOCKS_PER_WORKER;
    return weft_host_find_entry(program, WEFT_IMAGE_THREADS);
}

static weft_status queue_create(weft_queue *queue) {
    weft_task_queue *tasks = NULL;
    WEFT_TRY(weft_workers_take_queue(queue->device->state, &tasks));
    queue->state = tasks;
    return WEFT_OK;
}

static void queue_destroy(weft_queue *queue) {
    weft_workers_return_queue(queue->device->state, queue->state);
}

static weft_task_point end_of(const weft_queue *queue) {
    weft_task_queue *tasks = queue->state;
    return (weft_task_point){tasks, atomic_load_explicit(&tasks->submitted, memory_order_acquire)};
}

static weft_status queue_wait(weft_queue *queue) {
    weft_workers_wait(queue->device->state, end_of(queue), queue->wait_mode);
    return WEFT_OK;
}

static weft_status queue_query(weft_queue *queue, bool *is_idle) {
    *is_idle = weft_task_point_is_reached(end_of(queue));
    return WEFT_OK;
}

/* Waits, and helps, while the ring is full. */
static uint64_t push(weft_queue *queue, const weft_task *task) {
    weft_task_queue *tasks = queue->state;
    for (;;) {
        uint64_t ticket = weft_task_queue_try_push(tasks, task);
        if (ticket)
            return ticket;
        uint64_t next = atomic_load(&tasks->completed) + 1, last = end_of(queue).ticket;
        weft_workers_wait(queue->device->state, (weft_task_point){tasks, next < last ? next : last},
                          queue->wait_mode);
    }
}

static weft_status push_launch(weft_queue *queue, const weft_launch_command *launch) {
    push(queue, &(weft_task){WEFT_TASK_LAUNCH, .launch = *launch});
    return WEFT_OK;
}

static weft_status push_copy(weft_queue *queue, const weft_copy_command *copy) {
    push(queue, &(weft_task){WEFT_TASK_COPY, .copy = *copy});
    return WEFT_OK;
}

static weft_status push_fill(weft_queue *queue, const weft_fill_command *fill) {
    push(queue, &(weft_task){WEFT_TASK_FILL, .fill = *fill});
    return WEFT_OK;
}

static weft_status reserve_host_calls(weft_queue *queue) {
    return weft_task_queue_start_host_thread(queue->state);
}

static weft_status call_host(weft_queue *queue, const weft_host_command *host) {
    WEFT_TRY(reserve_host_calls(queue));
    push(queue, &(weft_task){WEFT_TASK_HOST, .host = *host});
    return WEFT_OK;
}

/* An untimed record only notes a point, and queues nothing. */
static weft_status signal_record(weft_queue *queue, weft_signal *signal) {
    signal->state = queue->state;
    if (!signal->is_timed) {
        signal->ticket = end_of(queue).ticket;
        return WEFT_OK;
    }
    weft_signal_retain(signal);
    signal->ticket = push(queue, &(weft_task){WEFT_TASK_READ_CLOCK, .signal = signal});
    return WEFT_OK;
}

static weft_task_point point_of(const weft_signal *signal) {
    return (weft_task_point){signal->state, signal->ticket};
}

static weft_status signal_query(weft_signal *signal, bool *is_complete) {
    *is_complete = weft_task_point_is_reached(point_of(signal));
    return WEFT_OK;
}

static weft_status signal_wait(weft_signal *signal) {
    weft_workers_wait(signal->device->state, point_of(signal), signal->wait_mode);
    return WEFT_OK;
}

static weft_status wait_signal(weft_queue *queue, weft_signal *signal) {
    if (signal->state != queue->state && !weft_task_point_is_reached(point_of(signal)))
        push(queue, &(weft_task){WEFT_TASK_WAIT, .point = point_of(signal)});
    return WEFT_OK;
}

const weft_backend weft_threads_backend = {
    .name = "threads",
    .image_target = WEFT_IMAGE_THREADS,
    .is_fallback = true,
    .records_at_once = true,
    .runs_on_host = true,
    .count_devices = weft_host_count_devices,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .prepare = prepare,
    .queue_create = queue_create,
    .queue_destroy = queue_destroy,
    .queue_wait = queue_wait,
    .queue_query = queue_query,
    .launch = push_launch,
    .copy = push_copy,
    .fill = push_fill,
    .call_host = call_host,
    .reserve_host_calls = reserve_host_calls,
    .signal_record = signal_record,
    .signal_query = signal_query,
    .signal_wait = signal_wait,
    .wait_signal = wait_signal,
};
