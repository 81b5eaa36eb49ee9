#include "backends/cpu/stream.h"

#include "backends/cpu/workers.h"
#include "core/thread.h"

#include <limits.h>
#include <string.h>

enum {
    RING_BYTES = 256 * 1024,
    HEADER_BYTES = 2 * WEFT_CACHE_LINE,
    MAX_TASK_BYTES = HEADER_BYTES + WEFT_MAX_ARGUMENT_BYTES + WEFT_CACHE_LINE,
    /* A copy or fill is cut into blocks of this size. One block is done sooner than handed over. */
    TRANSFER_BLOCK_BYTES = 32 * 1024,
};

enum { HOST_IDLE, HOST_RUN, HOST_STOP };

_Static_assert(sizeof(weft_task) <= HEADER_BYTES, "a launch's arguments follow its task");

weft_status weft_stream_create(weft_worker_pool *pool, uint32_t seat_count, weft_stream **created) {
    weft_stream *stream = weft_heap_allocate_lines(sizeof *stream);
    if (!stream)
        return WEFT_ERROR_MEMORY;
    pthread_mutex_init(&stream->queue_lock, NULL);
    pthread_mutex_init(&stream->alarm_lock, NULL);
    stream->pool = pool;
    stream->alarm = UINT64_MAX;
    stream->job.share_count = seat_count;
    stream->job.cursors = weft_heap_allocate_lines(seat_count * sizeof(weft_cursor));
    stream->ring = weft_heap_allocate_aligned(RING_BYTES, WEFT_LINE_PAIR);
    if (!stream->job.cursors || !stream->ring) {
        weft_stream_destroy(stream);
        return WEFT_ERROR_MEMORY;
    }
    *created = stream;
    return WEFT_OK;
}

void weft_stream_destroy(weft_stream *stream) {
    pthread_mutex_destroy(&stream->queue_lock);
    pthread_mutex_destroy(&stream->alarm_lock);
    weft_heap_free(stream->job.cursors);
    weft_heap_free(stream->ring);
    weft_heap_free(stream);
}

static weft_task *task_at(const weft_stream *stream, uint64_t position) {
    return (weft_task *)(stream->ring + position % RING_BYTES);
}

static weft_task *running_task(weft_stream *stream) {
    return task_at(stream, atomic_load_explicit(&stream->head, memory_order_relaxed));
}

/* Skips the end of the ring when the largest task would not fit there, so that no task is ever split. */
static uint64_t position_after(uint64_t position, uint32_t bytes) {
    position += bytes;
    uint64_t room = RING_BYTES - position % RING_BYTES;
    return room < MAX_TASK_BYTES ? position + room : position;
}

static void offer(weft_stream *stream, weft_cpu_entry *entry, const void *arguments,
                  const weft_cpu_launch *shape) {
    weft_workers_announce(stream->pool, weft_job_offer(&stream->job, entry, arguments, shape));
}

static void transfer_blocks(const void *arguments, const weft_cpu_launch *shape, uint64_t first,
                            uint64_t end) {
    const weft_task *task = arguments;
    size_t total = task->kind == WEFT_TASK_COPY ? task->copy.bytes : task->fill.bytes;
    size_t start = first * TRANSFER_BLOCK_BYTES;
    size_t bytes = (end == shape->block_count ? total : end * TRANSFER_BLOCK_BYTES) - start;
    if (task->kind == WEFT_TASK_COPY)
        memcpy((char *)task->copy.target + start, (const char *)task->copy.source + start, bytes);
    else
        memset((char *)task->fill.target + start, task->fill.byte, bytes);
}

static bool start_transfer(weft_stream *stream, const weft_task *task, size_t bytes) {
    weft_cpu_launch shape = {.block_count = (bytes - 1) / TRANSFER_BLOCK_BYTES + 1};
    if (shape.block_count == 1) {
        transfer_blocks(task, &shape, 0, 1);
        return true;
    }
    stream->job.launch = NULL;
    offer(stream, transfer_blocks, task, &shape);
    return false;
}

/* With the alarm lock held. Check the ticket afterwards: it may have been reached just before. */
static void set_alarm(weft_stream_point point) {
    if (point.ticket < atomic_load(&point.stream->alarm))
        atomic_store(&point.stream->alarm, point.ticket);
}

static bool reach_or_park(weft_stream *stream, weft_stream_point point) {
    if (weft_stream_has_reached(point))
        return true;
    pthread_mutex_lock(&point.stream->alarm_lock);
    set_alarm(point);
    bool is_reached = weft_stream_has_reached(point);
    if (!is_reached) {
        stream->next_parked = point.stream->parked;
        point.stream->parked = stream;
        atomic_store_explicit(&stream->is_parked, true, memory_order_relaxed);
    }
    pthread_mutex_unlock(&point.stream->alarm_lock);
    return is_reached;
}

static void give_host_order(weft_stream *stream, uint32_t order) {
    atomic_store(&stream->host_order, order);
    weft_futex_wake(&stream->host_order, 1);
}

/* Returns true if the task is done already. Otherwise the stream is now someone else's to carry on. */
static bool start_task(weft_stream *stream) {
    const weft_task *task = running_task(stream);
    switch (task->kind) {
    case WEFT_TASK_LAUNCH:
        stream->job.launch = &task->launch;
        offer(stream, task->launch.program->entry, task->launch.arguments, &task->launch.shape);
        return false;
    case WEFT_TASK_COPY:
        return start_transfer(stream, task, task->copy.bytes);
    case WEFT_TASK_FILL:
        return start_transfer(stream, task, task->fill.bytes);
    case WEFT_TASK_HOST:
        give_host_order(stream, HOST_RUN);
        return false;
    case WEFT_TASK_READ_CLOCK:
        task->signal->nanoseconds = weft_nanoseconds();
        weft_signal_release(task->signal);
        return true;
    default:
        return reach_or_park(stream, task->point);
    }
}

static void push_runnable(weft_stream **runnable, weft_stream *stream) {
    stream->next_parked = *runnable;
    *runnable = stream;
}

/* Wakes all who wait. Those whose ticket is still to come set the alarm again. */
static void sound_alarm(weft_stream *stream, weft_stream **runnable) {
    pthread_mutex_lock(&stream->alarm_lock);
    atomic_store(&stream->alarm, UINT64_MAX);
    for (weft_stream *parked = stream->parked, *next = NULL; parked; parked = next) {
        next = parked->next_parked;
        atomic_store_explicit(&parked->is_parked, false, memory_order_relaxed);
        push_runnable(runnable, parked);
    }
    bool has_sleepers = stream->has_sleepers;
    stream->parked = NULL;
    stream->has_sleepers = false;
    atomic_fetch_add(&stream->alarm_count, 1);
    pthread_mutex_unlock(&stream->alarm_lock);
    if (has_sleepers)
        weft_futex_wake(&stream->alarm_count, INT_MAX);
}

/* Adds the streams that can now go on to `runnable`, this one included. */
static void complete_task(weft_stream *stream, weft_stream **runnable) {
    uint64_t head = atomic_load_explicit(&stream->head, memory_order_relaxed);
    atomic_store_explicit(&stream->head, position_after(head, task_at(stream, head)->bytes),
                          memory_order_release);
    uint64_t completed = atomic_fetch_add(&stream->completed, 1) + 1;
    bool has_more = atomic_fetch_sub(&stream->pending, 1) > 1;
    if (completed >= atomic_load(&stream->alarm))
        sound_alarm(stream, runnable);
    if (has_more)
        push_runnable(runnable, stream);
}

static void run_streams(weft_stream *runnable) {
    while (runnable) {
        weft_stream *stream = runnable;
        runnable = stream->next_parked;
        if (start_task(stream))
            complete_task(stream, &runnable);
    }
}

void weft_stream_finish_task(weft_stream *stream) {
    weft_stream *runnable = NULL;
    complete_task(stream, &runnable);
    run_streams(runnable);
}

static bool write_task(weft_stream *stream, const weft_task *task) {
    uint32_t argument_bytes =
        task->kind == WEFT_TASK_LAUNCH ? task->launch.program->kernel->argument_bytes : 0;
    uint32_t bytes =
        HEADER_BYTES + (argument_bytes + WEFT_CACHE_LINE - 1) / WEFT_CACHE_LINE * WEFT_CACHE_LINE;
    uint64_t next_tail = position_after(stream->tail, bytes);
    if (next_tail - atomic_load_explicit(&stream->head, memory_order_acquire) > RING_BYTES)
        return false;
    weft_task *written = task_at(stream, stream->tail);
    *written = *task;
    written->bytes = bytes;
    if (argument_bytes)
        written->launch.arguments =
            memcpy((char *)written + HEADER_BYTES, task->launch.arguments, argument_bytes);
    stream->tail = next_tail;
    return true;
}

uint64_t weft_stream_try_push(weft_stream *stream, const weft_task *task) {
    uint64_t ticket = 0;
    bool was_idle = false;
    pthread_mutex_lock(&stream->queue_lock);
    if (write_task(stream, task)) {
        ticket = atomic_load_explicit(&stream->submitted, memory_order_relaxed) + 1;
        atomic_store_explicit(&stream->submitted, ticket, memory_order_release);
        was_idle = atomic_fetch_add(&stream->pending, 1) == 0;
    }
    pthread_mutex_unlock(&stream->queue_lock);
    if (was_idle && start_task(stream))
        weft_stream_finish_task(stream);
    return ticket;
}

void weft_stream_sleep_until(weft_stream_point point) {
    weft_stream *stream = point.stream;
    while (!weft_stream_has_reached(point)) {
        pthread_mutex_lock(&stream->alarm_lock);
        set_alarm(point);
        stream->has_sleepers = true;
        uint32_t alarm_count = atomic_load(&stream->alarm_count);
        pthread_mutex_unlock(&stream->alarm_lock);
        if (!weft_stream_has_reached(point))
            weft_futex_wait(&stream->alarm_count, alarm_count, WEFT_FOREVER);
    }
}

static void *run_host_functions(void *context) {
    weft_stream *stream = context;
    for (;;) {
        uint32_t order = atomic_exchange(&stream->host_order, HOST_IDLE);
        if (order == HOST_STOP)
            return NULL;
        if (order == HOST_IDLE) {
            weft_futex_wait(&stream->host_order, HOST_IDLE, WEFT_FOREVER);
            continue;
        }
        weft_host_command_run(&running_task(stream)->host);
        weft_stream_finish_task(stream);
    }
}

weft_status weft_stream_start_host_thread(weft_stream *stream) {
    weft_status status = WEFT_OK;
    pthread_mutex_lock(&stream->queue_lock);
    if (!stream->has_host_thread)
        status = weft_thread_start("weft host calls", run_host_functions, stream, &stream->host_thread);
    stream->has_host_thread = status == WEFT_OK;
    pthread_mutex_unlock(&stream->queue_lock);
    return status;
}

void weft_stream_stop_host_thread(weft_stream *stream) {
    if (!stream->has_host_thread)
        return;
    give_host_order(stream, HOST_STOP);
    pthread_join(stream->host_thread, NULL);
    stream->has_host_thread = false;
}
