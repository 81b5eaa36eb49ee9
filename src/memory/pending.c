#include "memory/pending.h"

#include "core/heap.h"

#include <string.h>

void weft_pending_init(weft_pending *pending) {
    for (size_t size_class = 0; size_class < pending->class_count; size_class++)
        STAILQ_INIT(&pending->classes[size_class].bins);
}

void weft_pending_destroy(weft_pending *pending) {
    for (size_t i = 0; i < pending->timeline_count; i++)
        weft_heap_free(pending->bins[i]);
    weft_heap_free((void *)pending->bins);
}

static bool make_bins(weft_pending *pending, size_t index) {
    if (index >= pending->timeline_count) {
        const size_t count = 2 * index + 1;
        weft_bin **bins = (weft_bin **)weft_heap_resize((void *)pending->bins, count, sizeof *bins);
        if (!bins)
            return false;
        memset((void *)&bins[pending->timeline_count], 0, (count - pending->timeline_count) * sizeof *bins);
        pending->bins = bins;
        pending->timeline_count = count;
    }
    pending->bins[index] = weft_heap_allocate_array(pending->class_count, sizeof(weft_bin));
    return pending->bins[index] != NULL;
}

weft_bin *weft_pending_open_bin(weft_pending *pending, const weft_timeline *timeline, size_t size_class) {
    const bool has_own =
        weft_pending_bin(pending, timeline, size_class) || make_bins(pending, timeline->index);
    weft_bin *bin = has_own ? weft_pending_bin(pending, timeline, size_class) : &pending->shared;
    weft_bin_list *list = &pending->classes[has_own ? size_class : 0];
    if (!bin->is_listed) {
        STAILQ_INSERT_TAIL(&list->bins, bin, link);
        list->count++;
        bin->is_listed = true;
    }
    return bin;
}

weft_bin *weft_pending_next_bin(weft_pending *pending, size_t size_class) {
    weft_bin_list *list = &pending->classes[size_class];
    for (; list->count > 0; list->count--) {
        weft_bin *bin = STAILQ_FIRST(&list->bins);
        STAILQ_REMOVE_HEAD(&list->bins, link);
        if (bin->blocks.oldest) {
            STAILQ_INSERT_TAIL(&list->bins, bin, link);
            return bin;
        }
        bin->is_listed = false;
    }
    return NULL;
}

bool weft_pending_settle_bin(weft_pending *pending, weft_bin *bin, weft_effort effort) {
    const uint64_t end = pending->added_count;
    while (bin->blocks.oldest && bin->blocks.oldest->free_serial < end) {
        const weft_sync_point point = bin->blocks.oldest->sync_point;
        if (weft_sync_point_has_passed(point)) {
            pending->on_idle(pending->owner, weft_pending_take(pending, bin, bin->blocks.oldest));
            continue;
        }
        pthread_mutex_unlock(pending->lock);
        const bool has_passed = weft_sync_point_reach(point, effort);
        pthread_mutex_lock(pending->lock);
        if (!has_passed)
            return false;
    }
    return true;
}

void weft_pending_settle(weft_pending *pending, weft_effort effort, size_t most_busy) {
    for (size_t size_class = 0; size_class < pending->class_count; size_class++) {
        size_t busy_count = 0;
        for (size_t left = pending->classes[size_class].count; left > 0 && busy_count < most_busy; left--) {
            weft_bin *bin = weft_pending_next_bin(pending, size_class);
            if (!bin)
                break;
            busy_count += !weft_pending_settle_bin(pending, bin, effort);
        }
    }
}

const weft_memory_block *weft_pending_find(const weft_pending *pending, uint64_t before) {
    for (size_t size_class = 0; size_class < pending->class_count; size_class++) {
        const weft_bin *bin = NULL;
        STAILQ_FOREACH(bin, &pending->classes[size_class].bins, link) {
            if (bin->blocks.oldest && bin->blocks.oldest->free_serial < before)
                return bin->blocks.oldest;
        }
    }
    return NULL;
}
