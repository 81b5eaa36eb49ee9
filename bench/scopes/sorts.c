/* Two sorts in plain C with no branch to mispredict: by counting for a short list, by radix for a longer one.
 */
#include "sorts.h"

#include "bench.h"
#include "scopes.h"

enum { MOST_COUNTED = 64, DIGITS = 256 };

typedef struct pairs {
    uint32_t keys[MOST_IN_LIST], places[MOST_IN_LIST];
} pairs;

/* Each key's rank is counted for all keys at once, so that the inner loop fills vectors. */
BENCH_VECTORISED(void, sort_by_counting, (pairs * sorted, const uint32_t *keys, int32_t length),
                 (sorted, keys, length)) {
    int32_t ranks[MOST_COUNTED] = {0};
    for (int32_t other = 0; other < length; other++) {
        for (int32_t i = 0; i < length; i++)
            ranks[i] += (keys[other] < keys[i]) | ((keys[other] == keys[i]) & (other < i));
    }
    for (int32_t i = 0; i < length; i++) {
        sorted->keys[ranks[i]] = keys[i];
        sorted->places[ranks[i]] = (uint32_t)i;
    }
}

static void sort_by_digit(pairs *target, const pairs *source, int32_t length, int shift) {
    uint32_t next[DIGITS] = {0}, start = 0;
    for (int32_t i = 0; i < length; i++)
        next[source->keys[i] >> shift & (DIGITS - 1)]++;
    for (int digit = 0; digit < DIGITS; digit++) {
        const uint32_t count = next[digit];
        next[digit] = start;
        start += count;
    }
    for (int32_t i = 0; i < length; i++) {
        const uint32_t place = next[source->keys[i] >> shift & (DIGITS - 1)]++;
        target->keys[place] = source->keys[i];
        target->places[place] = source->places[i];
    }
}

static void sort_by_radix(pairs *sorted, const uint32_t *keys, int32_t length) {
    pairs spare;
    for (int32_t i = 0; i < length; i++) {
        sorted->keys[i] = keys[i];
        sorted->places[i] = (uint32_t)i;
    }
    for (int shift = 0; shift < 32; shift += 16) {
        sort_by_digit(&spare, sorted, length, shift);
        sort_by_digit(sorted, &spare, length, shift + 8);
    }
}

uint32_t scopes_median(const uint32_t *keys, int32_t length) {
    pairs sorted;
    if (length <= MOST_COUNTED)
        sort_by_counting(&sorted, keys, length);
    else
        sort_by_radix(&sorted, keys, length);
    return sorted.keys[length / 2] + sorted.places[length / 2];
}
