#include "races.h"

#include "../reserve.h"

enum { WORD = WEFT_WATCH_WORD_BYTES, PAGE = WEFT_WATCH_PAGE_BYTES };

/* A word's oldest access is forgotten past this many, which takes about a dozen launches that may overlap. */
enum { LONGEST_LIST = 32 };

void weft_race_finder_clear(weft_race_finder *finder) {
    weft_history_clear(&finder->history);
    weft_handovers_clear(&finder->handovers);
    free(finder->suspects);
    finder->suspects = NULL;
    finder->suspect_count = finder->suspect_capacity = 0;
}

/* By a queue, an event, a barrier or the lane's own order; that is, without the help of atomics. */
static bool is_plainly_before(const weft_race_finder *finder, const weft_access *old,
                              const weft_access *now) {
    const weft_watch_times *times = finder->times;
    if (old->time < times->command_start)
        return weft_check_is_past(finder->past, (weft_check_stamp){old->time, old->chain});
    return old->time >= times->block_start && (old->time < times->phase_start || old->lane == now->lane);
}

static bool conflicts(const weft_access *old, const weft_access *now) {
    return (old->byte_mask & now->byte_mask) && ((old->kind | now->kind) & WEFT_ACCESS_WRITES) &&
           !(old->kind & now->kind & WEFT_ACCESS_IS_ATOMIC);
}

/* Whether all that conflicts with `narrow` conflicts with `wide` too. */
static bool covers(const weft_access *wide, const weft_access *narrow) {
    return !(narrow->byte_mask & ~wide->byte_mask) && !(narrow->kind & ~wide->kind & WEFT_ACCESS_WRITES) &&
           !(wide->kind & ~narrow->kind & WEFT_ACCESS_IS_ATOMIC);
}

static weft_race_verdict judge_pair(weft_race_finder *finder, const weft_access *old, const weft_access *now,
                                    const unsigned char *word) {
    if (weft_handovers_reach(&finder->handovers, old, now->lane))
        return WEFT_RACE_NONE;
    weft_race race = {word + __builtin_ctz(old->byte_mask & now->byte_mask), *old, *now, {0}};
    if (old->kind != WEFT_ACCESS_WRITES || now->kind != WEFT_ACCESS_WRITES) {
        finder->found = race;
        return WEFT_RACE_FOUND;
    }
    if (!weft_check_reserve((void *)&finder->suspects, &finder->suspect_capacity, finder->suspect_count + 1,
                            sizeof race))
        return WEFT_RACE_NO_MEMORY;
    for (int byte = 0; byte < WORD; byte++)
        race.word[byte] = (old->byte_mask & now->byte_mask) >> byte & 1 ? word[byte] : 0;
    finder->suspects[finder->suspect_count++] = race;
    return WEFT_RACE_NONE;
}

/* What a new access means for a word's list. */
typedef struct revision {
    weft_access_list entries[LONGEST_LIST];
    uint32_t dropped; /* a bit for each of those */
    unsigned count, other_lanes;
    int released_entry; /* the last that was seen of a finished block that has published its access, or -1 */
    bool is_redundant;  /* whatever races with the new access also races with one on the list */
} revision;

/*
 * A word that thousands of lanes read cannot list them all. Two lanes of the present phase are enough, since
 * any third differs from one of them. So is one lane of a finished block, unless that block has published its
 * access; of those that have, the oldest stays.
 */
static void compare_peer(const weft_race_finder *finder, revision *list, const weft_access *old,
                         const weft_access *now) {
    if (old->time >= finder->times->block_start) {
        list->is_redundant |= ++list->other_lanes == 2;
    } else if (!weft_handovers_have_released(&finder->handovers, old)) {
        list->is_redundant = true;
    } else if (covers(now, old)) {
        if (list->released_entry >= 0)
            list->dropped |= 1U << list->released_entry;
        list->released_entry = (int)list->count;
    }
}

static weft_race_verdict compare(weft_race_finder *finder, revision *list, const weft_access *old,
                                 const weft_access *now, const unsigned char *word) {
    if (is_plainly_before(finder, old, now)) {
        if (old->time == now->time && covers(old, now))
            list->is_redundant = true;
        else if (covers(now, old))
            list->dropped |= 1U << list->count;
        return WEFT_RACE_NONE;
    }
    if (old->time >= finder->times->command_start && old->kind == now->kind && covers(old, now))
        compare_peer(finder, list, old, now);
    return conflicts(old, now) ? judge_pair(finder, old, now, word) : WEFT_RACE_NONE;
}

/* The entries behind the last one that is dropped are shared, and the others are made again. */
static bool revise(weft_history *history, weft_access_list *word, revision *list, const weft_access *now) {
    if (list->count == LONGEST_LIST && !list->dropped)
        list->dropped = 1U << (LONGEST_LIST - 1);
    unsigned shared = list->dropped ? 32 - (unsigned)__builtin_clz(list->dropped) : 0;
    weft_access_list revised = shared < list->count ? weft_history_retain(history, list->entries[shared]) : 0;
    while (shared-- > 0) {
        const weft_access kept = history->entries[list->entries[shared]].access;
        if (!(list->dropped >> shared & 1) && !weft_history_prepend(history, &revised, &kept))
            return false;
    }
    if (!weft_history_prepend(history, &revised, now))
        return false;
    weft_history_release(history, *word);
    *word = revised;
    return true;
}

static weft_race_verdict note_word(weft_race_finder *finder, weft_access_list *word, const weft_access *now,
                                   const unsigned char *address) {
    const weft_history_entry *entries = finder->history.entries;
    revision list;
    list.dropped = list.count = list.other_lanes = 0;
    list.released_entry = -1;
    list.is_redundant = false;
    for (weft_access_list entry = *word; entry; entry = entries[entry].older) {
        const weft_race_verdict verdict = compare(finder, &list, &entries[entry].access, now, address);
        if (verdict != WEFT_RACE_NONE)
            return verdict;
        list.entries[list.count++] = entry;
    }
    return list.is_redundant || revise(&finder->history, word, &list, now) ? WEFT_RACE_NONE
                                                                           : WEFT_RACE_NO_MEMORY;
}

static uint8_t mask_of(const unsigned char *word, const unsigned char *first, const unsigned char *end) {
    const unsigned from = first > word ? (unsigned)(first - word) : 0;
    const unsigned to = end - word < WORD ? (unsigned)(end - word) : WORD;
    return (uint8_t)((1U << to) - (1U << from));
}

weft_race_verdict weft_race_finder_note(weft_race_finder *finder, weft_access access, uint64_t mapping,
                                        const void *address, size_t bytes) {
    const unsigned char *first = address, *end = first + bytes;
    weft_access_list *page = NULL, before = 0, after = 0;
    for (const unsigned char *word = first - (uintptr_t)first % WORD; word < end; word += WORD) {
        if (!page || (uintptr_t)word % PAGE == 0)
            page = weft_history_page(&finder->history, mapping, (uintptr_t)word);
        if (!page)
            return WEFT_RACE_NO_MEMORY;
        weft_access_list *list = &page[(uintptr_t)word % PAGE / WORD];
        const uint8_t mask = mask_of(word, first, end);
        /* In a long range most words have their neighbour's list, and so get its new one. */
        if (after && *list == before && mask == access.byte_mask && finder->suspect_count == 0) {
            *list = weft_history_retain(&finder->history, after);
            weft_history_release(&finder->history, before);
            continue;
        }
        access.byte_mask = mask;
        before = *list;
        const weft_race_verdict verdict = note_word(finder, list, &access, word);
        if (verdict != WEFT_RACE_NONE)
            return verdict;
        after = *list;
    }
    return WEFT_RACE_NONE;
}

weft_race_verdict weft_race_finder_judge_stores(weft_race_finder *finder, uintptr_t shift) {
    const size_t count = finder->suspect_count;
    finder->suspect_count = 0;
    for (const weft_race *suspect = finder->suspects; suspect && suspect < finder->suspects + count;
         suspect++) {
        const uintptr_t word = (uintptr_t)suspect->address / WORD * WORD;
        for (unsigned byte = 0; byte < WORD; byte++) {
            if ((suspect->earlier.byte_mask & suspect->later.byte_mask) >> byte & 1 &&
                *(const unsigned char *)(word + byte + shift) != suspect->word[byte]) {
                finder->found = *suspect;
                return WEFT_RACE_FOUND;
            }
        }
    }
    return WEFT_RACE_NONE;
}

weft_race_verdict weft_race_finder_forget(weft_race_finder *finder, uint64_t mapping, const void *address,
                                          size_t bytes) {
    weft_access_list *page = NULL;
    for (uintptr_t word = (uintptr_t)address; word < (uintptr_t)address + bytes; word += WORD) {
        if (!page || word % PAGE == 0)
            page = weft_history_page(&finder->history, mapping, word);
        if (!page)
            return WEFT_RACE_NO_MEMORY;
        weft_history_release(&finder->history, page[word % PAGE / WORD]);
        page[word % PAGE / WORD] = 0;
    }
    return WEFT_RACE_NONE;
}
