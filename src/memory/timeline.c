#include "memory/timeline.h"

#include "core/heap.h"

void weft_timeline_stock_init(weft_timeline_stock *stock) {
    *stock = (weft_timeline_stock){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void weft_timeline_stock_destroy(weft_timeline_stock *stock) {
    while (stock->idle) {
        weft_timeline *timeline = stock->idle;
        stock->idle = timeline->next_idle;
        pthread_rwlock_destroy(&timeline->lock);
        weft_heap_free(timeline);
    }
    pthread_mutex_destroy(&stock->lock);
}

static weft_timeline *take_or_make(weft_timeline_stock *stock) {
    weft_timeline *timeline = stock->idle;
    if (timeline) {
        stock->idle = timeline->next_idle;
        return timeline;
    }
    timeline = weft_heap_allocate(sizeof *timeline);
    if (timeline)
        *timeline =
            (weft_timeline){.stock = stock, .lock = PTHREAD_RWLOCK_INITIALIZER, .index = stock->count++};
    return timeline;
}

static void put_back(weft_timeline *timeline) {
    weft_timeline_stock *stock = timeline->stock;
    pthread_mutex_lock(&stock->lock);
    timeline->next_idle = stock->idle;
    stock->idle = timeline;
    pthread_mutex_unlock(&stock->lock);
}

static void detach(weft_attachment *attachment) {
    weft_timeline *timeline = (weft_timeline *)attachment;
    pthread_rwlock_wrlock(&timeline->lock);
    atomic_store(&timeline->passed, timeline->origin + weft_queue_position(timeline->queue));
    timeline->queue = NULL;
    pthread_rwlock_unlock(&timeline->lock);
    put_back(timeline);
}

static const char attachment_key;

weft_timeline *weft_timeline_find(weft_queue *queue) {
    return (weft_timeline *)weft_attachment_find(&queue->attachments, &attachment_key);
}

static weft_timeline *attach(weft_queue *queue) {
    weft_timeline_stock *stock = weft_timeline_stock_of(queue->device);
    pthread_mutex_lock(&stock->lock);
    weft_timeline *timeline = take_or_make(stock);
    pthread_mutex_unlock(&stock->lock);
    if (!timeline)
        return NULL;
    pthread_rwlock_wrlock(&timeline->lock);
    timeline->attachment = (weft_attachment){.key = &attachment_key, .detach = detach};
    timeline->queue = queue;
    timeline->origin = atomic_load(&timeline->passed);
    pthread_rwlock_unlock(&timeline->lock);
    weft_timeline *winner = (weft_timeline *)weft_attachment_add(&queue->attachments, &timeline->attachment);
    if (winner != timeline)
        put_back(timeline);
    return winner;
}

weft_sync_point weft_sync_point_now(weft_queue *queue) {
    if (!queue)
        return (weft_sync_point){0};
    weft_timeline *timeline = weft_timeline_find(queue);
    timeline = timeline ? timeline : attach(queue);
    if (timeline)
        return (weft_sync_point){timeline, timeline->origin + weft_queue_position(queue)};
    // A free must not fail for lack of memory, and a sync_point that has passed needs none.
    (void)weft_queue_wait_for_position(queue, weft_queue_position(queue));
    return (weft_sync_point){0};
}

static bool is_known_to_have_passed(weft_sync_point sync_point) {
    return !sync_point.timeline ||
           sync_point.position <= atomic_load_explicit(&sync_point.timeline->passed, memory_order_acquire);
}

static void note_passed(weft_sync_point sync_point) {
    uint64_t known = atomic_load(&sync_point.timeline->passed);
    while (known < sync_point.position &&
           !atomic_compare_exchange_weak(&sync_point.timeline->passed, &known, sync_point.position)) {
    }
}

bool weft_sync_point_has_passed(weft_sync_point sync_point) {
    if (is_known_to_have_passed(sync_point))
        return true;
    weft_timeline *timeline = sync_point.timeline;
    pthread_rwlock_rdlock(&timeline->lock);
    bool has_passed = is_known_to_have_passed(sync_point) ||
                      weft_queue_poll(timeline->queue, sync_point.position - timeline->origin);
    if (has_passed)
        note_passed(sync_point);
    pthread_rwlock_unlock(&timeline->lock);
    return has_passed;
}

void weft_sync_point_wait(weft_sync_point sync_point) {
    if (weft_sync_point_has_passed(sync_point))
        return;
    pthread_rwlock_rdlock(&sync_point.timeline->lock);
    if (!is_known_to_have_passed(sync_point)) {
        // After a fault nothing runs any more, and the owner of the queue hears of it.
        (void)weft_queue_wait_for_position(sync_point.timeline->queue,
                                           sync_point.position - sync_point.timeline->origin);
        note_passed(sync_point);
    }
    pthread_rwlock_unlock(&sync_point.timeline->lock);
}
