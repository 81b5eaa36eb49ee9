#include "record.h"

#include "track/base/array.h"

#include <stdlib.h>

enum { DIGIT_BITS = 12, DIGITS = 1 << DIGIT_BITS };

bool track_record_add_hit(track_record *record, track_hit hit) {
    return TRACK_APPEND(record->hits, record->hit_count, hit);
}

bool track_record_add_deposit(track_record *record, track_deposit deposit) {
    return TRACK_APPEND(record->deposits, record->deposit_count, deposit);
}

bool track_record_add_particle(track_record *record, track_particle particle) {
    return TRACK_APPEND(record->particles, record->particle_count, particle);
}

static void sort_by_digit(track_deposit *target, const track_deposit *source, size_t count, int shift) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(source[i].key >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        target[starts[(source[i].key >> shift) % DIGITS]++] = source[i];
}

/* A radix sort over the bits in which the keys differ. It may move the array. */
static bool sort_by_key(track_deposit **rows, size_t count) {
    track_deposit *spare = track_allocate(count, sizeof *spare);
    if (!spare)
        return false;
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= (*rows)[i].key ^ (*rows)[0].key;
    while (varying) {
        int shift = __builtin_ctzll(varying);
        sort_by_digit(spare, *rows, count, shift);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
        track_deposit *sorted = spare;
        spare = *rows;
        *rows = sorted;
    }
    free(spare);
    return true;
}

static int compare_values(const void *first, const void *second) {
    return TRACK_COMPARE(((const track_deposit *)first)->value, ((const track_deposit *)second)->value);
}

/* Adding in order of size makes the sum the same for any order of the rows. */
static float sum_values(track_deposit *deposits, size_t count) {
    if (count > 2)
        qsort(deposits, count, sizeof *deposits, compare_values);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += deposits[i].value;
    return (float)sum;
}

static bool select_cells(track_record *record, const track_detector *detector,
                         const track_settings *settings) {
    size_t count = 0;
    for (size_t i = 0; i < record->deposit_count; i++)
        if (track_selects_volume(settings, detector->modules[record->deposits[i].key >> 32].volume_id))
            record->deposits[count++] = record->deposits[i];
    record->deposit_count = count;
    track_event *event = &record->event;
    if (!sort_by_key(&record->deposits, count))
        return false;
    event->cell_keys = track_allocate(count, sizeof *event->cell_keys);
    event->cell_values = track_allocate(count, sizeof *event->cell_values);
    if (!event->cell_keys || !event->cell_values)
        return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && record->deposits[end].key == record->deposits[first].key)
            end++;
        event->cell_keys[event->cell_count] = record->deposits[first].key;
        event->cell_values[event->cell_count++] = sum_values(&record->deposits[first], end - first);
    }
    return true;
}

static bool select_hits(track_record *record, const track_detector *detector,
                        const track_settings *settings) {
    track_event *event = &record->event;
    track_deposit *order = track_allocate(record->hit_count, sizeof *order);
    if (!order)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < record->hit_count; i++)
        if (track_selects_volume(settings, detector->modules[record->hits[i].module].volume_id))
            order[count++] = (track_deposit){.key = record->hits[i].id, .hit = (uint32_t)i};
    event->hits = track_allocate(count, sizeof *event->hits);
    record->event_hits = track_allocate(count, sizeof *record->event_hits);
    bool succeeded = event->hits && record->event_hits && sort_by_key(&order, count);
    for (size_t i = 0; succeeded && i < count; i++) {
        record->event_hits[i] = order[i].hit;
        event->hits[event->hit_count++] = record->hits[order[i].hit];
    }
    free(order);
    return succeeded;
}

static void free_selection(track_record *record) {
    free(record->event.cell_keys);
    free(record->event.cell_values);
    free(record->event.hits);
    free(record->event_hits);
    record->event = (track_event){0};
    record->event_hits = NULL;
}

bool track_record_select(track_record *record, const track_detector *detector,
                         const track_settings *settings) {
    free_selection(record);
    record->event.from_hits = settings->from == TRACK_FROM_HITS || !record->has_cells;
    return record->event.from_hits ? select_hits(record, detector, settings)
                                   : select_cells(record, detector, settings);
}

void track_record_free(track_record *record) {
    free_selection(record);
    free(record->hits);
    free(record->deposits);
    free(record->particles);
    free(record->hit_particles);
    *record = (track_record){0};
}
