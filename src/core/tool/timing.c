/* Device-side times for tools: two timed records around a command, read once they happen to be complete. */
#include "core/event.h"
#include "core/heap.h"
#include "core/submit.h"
#include "core/thread.h"
#include "core/tool/tool.h"

/* Asking about every interval would cost a driver call a command. */
enum { PENDING_BEFORE_COLLECTING = 64 };

typedef struct interval {
    struct interval *next;
    weft_event *start, *stop;
    uint64_t queued_at;
    weft_observation seen;
    char graph[WEFT_LABEL_BYTES];
} interval;

typedef struct timer {
    weft_attachment attachment;
    struct timer *next;
    const weft_queue *queue;
    _Atomic pthread_t last_user;
    _Atomic size_t pending_count;

    pthread_mutex_t lock;
    interval *oldest, **end, *spare;
    interval *reported; /* the latest one, which later times are measured from */
    uint64_t reported_stop;
} timer;

static pthread_rwlock_t timers_lock = PTHREAD_RWLOCK_INITIALIZER;
static timer *timers;
static _Atomic size_t busy_timer_count;

static void tell(const weft_observation *seen, uint64_t start, uint64_t stop) {
    weft_activity activity = seen->activity;
    activity.queue = NULL;
    WEFT_FOR_TOOLS(number, seen->timing_tools) {
        const weft_tool *tool = &weft_tools[number];
        if (tool->timed)
            tool->timed(tool->context, &activity, seen->tokens[number], start, stop);
    }
}

static bool nanoseconds_between(weft_event *from, weft_event *to, uint64_t *nanoseconds) {
    double seconds = 0;
    bool is_known = weft_event_elapsed(from, to, &seconds) == WEFT_OK;
    *nanoseconds = seconds > 0 ? (uint64_t)(seconds * 1e9 + 0.5) : 0;
    return is_known;
}

/*
 * A GPU's clock is not the host's, and comparing them would take a wait. But a command starts after it was
 * queued, ends before now, and follows the one before it by a known gap.
 */
static uint64_t estimate_start(const timer *self, const interval *done, uint64_t duration) {
    uint64_t start = done->queued_at, gap = 0, latest = weft_nanoseconds() - duration;
    if (self->reported && nanoseconds_between(self->reported->stop, done->start, &gap) &&
        self->reported_stop + gap > start)
        start = self->reported_stop + gap;
    return start < latest ? start : latest;
}

static void make_spare(timer *self, interval *unused) {
    if (!unused)
        return;
    unused->next = self->spare;
    self->spare = unused;
}

static void report(timer *self, interval *done) {
    uint64_t duration = 0;
    if (!nanoseconds_between(done->start, done->stop, &duration)) {
        make_spare(self, done);
        return;
    }
    bool has_own_clock = self->queue->device->backend->signal_elapsed != NULL;
    uint64_t start = has_own_clock ? estimate_start(self, done, duration) : done->start->current->nanoseconds;
    tell(&done->seen, start, start + duration);
    make_spare(self, self->reported);
    self->reported = done;
    self->reported_stop = start + duration;
}

static void collect(timer *self) {
    pthread_mutex_lock(&self->lock);
    bool is_complete = false;
    while (self->oldest && weft_signal_query(self->oldest->stop->current, &is_complete) == WEFT_OK &&
           is_complete) {
        interval *done = self->oldest;
        self->oldest = done->next;
        if (--self->pending_count == 0) {
            self->end = &self->oldest;
            busy_timer_count--;
        }
        report(self, done);
    }
    pthread_mutex_unlock(&self->lock);
}

static void collect_from(const weft_queue *queue, bool from_all) {
    if (atomic_load_explicit(&busy_timer_count, memory_order_relaxed) == 0)
        return;
    pthread_rwlock_rdlock(&timers_lock);
    for (timer *each = timers; each; each = each->next)
        if (each->pending_count > 0 && !each->queue->device->is_lost &&
            (from_all || each->queue == queue || pthread_equal(each->last_user, pthread_self())))
            collect(each);
    pthread_rwlock_unlock(&timers_lock);
}

void weft_collect_times(const weft_queue *queue) {
    /* An unordered queue's commands are on its subqueues. */
    collect_from(queue, queue && queue->unordered);
}

void weft_collect_all_times(void) {
    collect_from(NULL, true);
}

static void destroy_intervals(interval *list) {
    for (interval *next = NULL; list; list = next) {
        next = list->next;
        weft_event_destroy(list->start);
        weft_event_destroy(list->stop);
        weft_heap_free(list);
    }
}

static void detach(weft_attachment *attachment) {
    timer *self = (timer *)attachment, **link = &timers;
    pthread_rwlock_wrlock(&timers_lock);
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    pthread_rwlock_unlock(&timers_lock);

    collect(self);
    busy_timer_count -= self->pending_count > 0;
    make_spare(self, self->reported);
    destroy_intervals(self->oldest);
    destroy_intervals(self->spare);
    pthread_mutex_destroy(&self->lock);
    weft_heap_free(self);
}

static timer *timer_of(weft_queue *queue) {
    timer *self = (timer *)weft_attachment_find(&queue->attachments, &timers_lock);
    if (self)
        return self;
    self = weft_heap_allocate_lines(sizeof *self);
    if (!self)
        return NULL;
    self->attachment = (weft_attachment){.key = &timers_lock, .detach = detach};
    self->queue = queue;
    self->end = &self->oldest;
    pthread_mutex_init(&self->lock, NULL);
    pthread_rwlock_wrlock(&timers_lock);
    self->next = timers;
    timers = self;
    pthread_rwlock_unlock(&timers_lock);
    timer *winner = (timer *)weft_attachment_add(&queue->attachments, &self->attachment);
    if (winner != self)
        detach(&self->attachment);
    return winner;
}

static interval *take_interval(timer *self) {
    if (self->pending_count >= PENDING_BEFORE_COLLECTING)
        collect(self);
    pthread_mutex_lock(&self->lock);
    interval *taken = self->spare;
    if (taken)
        self->spare = taken->next;
    pthread_mutex_unlock(&self->lock);
    if (taken)
        return taken;
    weft_event_options options = {.size = sizeof options, .label = "tool", .timed = true};
    taken = weft_heap_allocate(sizeof *taken);
    if (taken && weft_event_create(self->queue->device, &options, &taken->start) == WEFT_OK &&
        weft_event_create(self->queue->device, &options, &taken->stop) == WEFT_OK)
        return taken;
    destroy_intervals(taken);
    return NULL;
}

static void hand_in(timer *self, interval *taken, bool is_recorded) {
    pthread_mutex_lock(&self->lock);
    if (is_recorded) {
        taken->next = NULL;
        *self->end = taken;
        self->end = &taken->next;
        self->last_user = pthread_self();
        if (self->pending_count++ == 0)
            busy_timer_count++;
    } else {
        make_spare(self, taken);
    }
    pthread_mutex_unlock(&self->lock);
}

static weft_status dispatch_by_host_clock(weft_queue *queue, const weft_command *command,
                                          weft_dispatcher *dispatch, const weft_observation *seen) {
    uint64_t start = weft_nanoseconds();
    WEFT_TRY(dispatch(queue, command));
    tell(seen, start, weft_nanoseconds());
    return WEFT_OK;
}

weft_status weft_dispatch_timed(weft_queue *queue, const weft_command *command, weft_dispatcher *dispatch,
                                const weft_observation *seen) {
    if (queue->device->backend->is_synchronous)
        return dispatch_by_host_clock(queue, command, dispatch, seen);
    /* The command does not fail because it cannot be timed. */
    timer *self = timer_of(queue);
    interval *taken = self ? take_interval(self) : NULL;
    if (!taken)
        return dispatch(queue, command);
    taken->seen = *seen;
    if (seen->activity.graph) {
        weft_label_set(taken->graph, seen->activity.graph, NULL, 0);
        taken->seen.activity.graph = taken->graph;
    }
    taken->queued_at = weft_nanoseconds();
    bool has_started = weft_event_record_now(queue, taken->start) == WEFT_OK;
    weft_status status = dispatch(queue, command);
    hand_in(self, taken,
            has_started && status == WEFT_OK && weft_event_record_now(queue, taken->stop) == WEFT_OK);
    return status;
}
