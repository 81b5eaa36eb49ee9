/* A block's sort on a CPU, in place. */
#ifndef WEFT_DETAIL_CPU_SORT_H
#define WEFT_DETAIL_CPU_SORT_H

/* Counting has no branch to mispredict, and takes a vector of pairs at a time; its cost is quadratic. */
#if defined(__AVX512F__)
enum { WEFT_DETAIL_MOST_COUNTED = 256 };
#elif defined(__AVX2__)
enum { WEFT_DETAIL_MOST_COUNTED = 128 };
#else
enum { WEFT_DETAIL_MOST_COUNTED = 32 };
#endif
enum { WEFT_DETAIL_COUNTED_TOGETHER = 16 };

/* Sets places[i] to the number of pairs below pairs[i]. Both arrays are padded to a whole group. */
WEFT_FUNCTION void weft_detail_count_places(int64_t *places, const int64_t *pairs, int32_t count) {
    for (int32_t first = 0; first < count; first += WEFT_DETAIL_COUNTED_TOGETHER) {
        int64_t below[WEFT_DETAIL_COUNTED_TOGETHER] = {0};
        for (int32_t other = 0; other < count; other++) {
#pragma GCC unroll 4
            for (int32_t k = 0; k < WEFT_DETAIL_COUNTED_TOGETHER; k++)
                below[k] += pairs[other] < pairs[first + k];
        }
        __builtin_memcpy(places + first, below, sizeof below);
    }
}

/* Equal pairs have one place, and leave the next ones unwritten: those repeat the pair before them. */
static __attribute__((unused, noinline)) void weft_detail_sort_packed(int64_t *sorted, int64_t *pairs,
                                                                      int32_t count) {
    int64_t places[WEFT_DETAIL_MOST_COUNTED];
    for (int32_t i = count; i % WEFT_DETAIL_COUNTED_TOGETHER != 0; i++)
        pairs[i] = 0;
    weft_detail_count_places(places, pairs, count);
    for (int32_t i = 0; i < count; i++)
        sorted[i] = INT64_MIN;
    for (int32_t i = 0; i < count; i++)
        sorted[places[i]] = pairs[i];
    for (int32_t i = 1; i < count; i++)
        sorted[i] = sorted[i] > sorted[i - 1] ? sorted[i] : sorted[i - 1];
}

/* Flipping these bits makes a key and a value compare as one signed word. */
#define WEFT_DETAIL_PAIR_BIAS UINT64_C(0x8000000080000000)

#define WEFT_DETAIL_DEFINE_SORT(type, key_type)                                                          \
    WEFT_FUNCTION void weft_detail_sort_by_counting_##type(type *keys, int32_t *values, int32_t count) { \
        int64_t pairs[WEFT_DETAIL_MOST_COUNTED], sorted[WEFT_DETAIL_MOST_COUNTED];                       \
        for (int32_t i = 0; i < count; i++)                                                              \
            pairs[i] = (int64_t)(((uint64_t)WEFT_DETAIL_KEY(keys[i]) << 32 | (uint32_t)values[i]) ^      \
                                 WEFT_DETAIL_PAIR_BIAS);                                                 \
        weft_detail_sort_packed(sorted, pairs, count);                                                   \
        for (int32_t i = 0; i < count; i++) {                                                            \
            const uint64_t pair = (uint64_t)sorted[i] ^ WEFT_DETAIL_PAIR_BIAS;                           \
            keys[i] = weft_detail_from_key_##type(0, (key_type)(pair >> 32));                            \
            values[i] = (int32_t)(uint32_t)pair;                                                         \
        }                                                                                                \
    }                                                                                                    \
    WEFT_FUNCTION void weft_detail_insert_by_gap_##type(type *keys, int32_t *values, int32_t at,         \
                                                        int32_t gap) {                                   \
        const type key = keys[at];                                                                       \
        const int32_t value = values[at];                                                                \
        for (; at >= gap; at -= gap) {                                                                   \
            const key_type own = WEFT_DETAIL_KEY(key), other = WEFT_DETAIL_KEY(keys[at - gap]);          \
            if (other < own || (other == own && values[at - gap] <= value))                              \
                break;                                                                                   \
            keys[at] = keys[at - gap];                                                                   \
            values[at] = values[at - gap];                                                               \
        }                                                                                                \
        keys[at] = key;                                                                                  \
        values[at] = value;                                                                              \
    }                                                                                                    \
    WEFT_FUNCTION void weft_detail_sort_##type(type *keys, int32_t *values, int32_t count) {             \
        if (sizeof(type) == 4 && count > 4 && count <= WEFT_DETAIL_MOST_COUNTED) {                       \
            weft_detail_sort_by_counting_##type(keys, values, count);                                    \
            return;                                                                                      \
        }                                                                                                \
        for (int32_t gap = count; gap > 1;) { /* Shell's sort, which needs no scratch */                 \
            gap = gap < 8 ? 1 : (int32_t)((int64_t)gap * 3 / 8) | 1;                                     \
            for (int32_t at = gap; at < count; at++)                                                     \
                weft_detail_insert_by_gap_##type(keys, values, at, gap);                                 \
        }                                                                                                \
    }

WEFT_DETAIL_DEFINE_SORT(int32_t, uint32_t)
WEFT_DETAIL_DEFINE_SORT(uint32_t, uint32_t)
WEFT_DETAIL_DEFINE_SORT(int64_t, uint64_t)
WEFT_DETAIL_DEFINE_SORT(uint64_t, uint64_t)
WEFT_DETAIL_DEFINE_SORT(float, uint32_t)
WEFT_DETAIL_DEFINE_SORT(double, uint64_t)

#define WEFT_DETAIL_SORT(block, keys, values, count) \
    ((void)(block), WEFT_DETAIL_PICK(weft_detail_sort, *(keys))(keys, values, (int32_t)(count)))

#endif
