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
    atomic_store(&timeline->passed, timeline->origin + weft_queue_mark(timeline->queue));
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

weft_mark weft_mark_now(weft_queue *queue) {
    if (!queue)
        return (weft_mark){0};
    weft_timeline *timeline = weft_timeline_find(queue);
    timeline = timeline ? timeline : attach(queue);
    if (timeline)
        return (weft_mark){timeline, timeline->origin + weft_queue_mark(queue)};
    // A free must not fail for lack of memory, and a mark that has passed needs none.
    (void)weft_queue_wait_for_mark(queue, weft_queue_mark(queue));
    return (weft_mark){0};
}

static bool is_known_to_have_passed(weft_mark mark) {
    return !mark.timeline || mark.point <= atomic_load_explicit(&mark.timeline->passed, memory_order_acquire);
}

static void note_passed(weft_mark mark) {
    uint64_t known = atomic_load(&mark.timeline->passed);
    while (known < mark.point && !atomic_compare_exchange_weak(&mark.timeline->passed, &known, mark.point)) {
    }
}

bool weft_mark_has_passed(weft_mark mark) {
    if (is_known_to_have_passed(mark))
        return true;
    weft_timeline *timeline = mark.timeline;
    pthread_rwlock_rdlock(&timeline->lock);
    bool has_passed =
        is_known_to_have_passed(mark) || weft_queue_poll(timeline->queue, mark.point - timeline->origin);
    if (has_passed)
        note_passed(mark);
    pthread_rwlock_unlock(&timeline->lock);
    return has_passed;
}

void weft_mark_wait(weft_mark mark) {
    if (weft_mark_has_passed(mark))
        return;
    pthread_rwlock_rdlock(&mark.timeline->lock);
    if (!is_known_to_have_passed(mark)) {
        // After a fault nothing runs any more, and the owner of the queue hears of it.
        (void)weft_queue_wait_for_mark(mark.timeline->queue, mark.point - mark.timeline->origin);
        note_passed(mark);
    }
    pthread_rwlock_unlock(&mark.timeline->lock);
}
