/* Two operations on a group's slots for which the vectoriser does not find x86's instructions. */
#ifndef WEFT_DETAIL_CPU_SLOTS_H
#define WEFT_DETAIL_CPU_SLOTS_H

/* A group takes as many steps as its longest row, so it is no larger than the widest vector. It is also one
 * tile. */
enum { WEFT_DETAIL_ROW_SLOTS = WEFT_TILE_ROWS };

#define WEFT_DETAIL_EACH_SLOT(slot, count) \
    WEFT_DETAIL_VECTOR_LOOP                \
    for (int32_t slot = 0; slot < (count); slot++)

#if defined(__AVX2__) && (defined(__clang__) || __GNUC__ >= 12) /* for __builtin_shufflevector */

/* A quad is four words of 4 bytes. WEFT_DETAIL_IN_QUADS repeats a shuffle of one quad over a whole vector. */
typedef float weft_detail_quad __attribute__((vector_size(16), aligned(1), may_alias));

#ifdef __AVX512DQ__
typedef float weft_detail_quads __attribute__((vector_size(64), aligned(1), may_alias));
typedef int32_t weft_detail_slot_masks __attribute__((vector_size(64)));
#define WEFT_DETAIL_SIGN_BITS(vector) __builtin_ia32_cvtd2mask512((weft_detail_slot_masks)(vector))
#define WEFT_DETAIL_IN_QUADS(a, b, c, d) \
    a, b, c, d, a + 4, b + 4, c + 4, d + 4, a + 8, b + 8, c + 8, d + 8, a + 12, b + 12, c + 12, d + 12

WEFT_FUNCTION weft_detail_quads weft_detail_every_fourth_quad(const weft_detail_quad *quads, size_t step) {
    weft_detail_quads joined;
    __asm__("vbroadcastf32x4 %1, %0\n\tvinsertf32x4 $1, %2, %0, %0\n\t"
            "vinsertf32x4 $2, %3, %0, %0\n\tvinsertf32x4 $3, %4, %0, %0"
            : "=v"(joined)
            : "m"(quads[0]), "m"(quads[4 * step]), "m"(quads[8 * step]), "m"(quads[12 * step]));
    return joined;
}
#else
typedef float weft_detail_quads __attribute__((vector_size(32), aligned(1), may_alias));
#define WEFT_DETAIL_SIGN_BITS(vector) __builtin_ia32_movmskps256(vector)
#define WEFT_DETAIL_IN_QUADS(a, b, c, d) a, b, c, d, a + 4, b + 4, c + 4, d + 4

WEFT_FUNCTION weft_detail_quads weft_detail_every_fourth_quad(const weft_detail_quad *quads, size_t step) {
    weft_detail_quads joined;
    __asm__("vbroadcastf128 %1, %0\n\tvinsertf128 $1, %2, %0, %0"
            : "=x"(joined)
            : "m"(quads[0]), "m"(quads[4 * step]));
    return joined;
}
#endif

/* In a shuffle, the words of the second vector are numbered from WEFT_DETAIL_VECTOR_WORDS. */
enum { WEFT_DETAIL_VECTOR_WORDS = sizeof(weft_detail_quads) / sizeof(float) };
#define WEFT_DETAIL_MIX_WORDS(left, right, at) \
    __builtin_shufflevector(                   \
        left, right,                           \
        WEFT_DETAIL_IN_QUADS(at, at + WEFT_DETAIL_VECTOR_WORDS, at + 1, at + 1 + WEFT_DETAIL_VECTOR_WORDS))
#define WEFT_DETAIL_MIX_PAIRS(left, right, at) \
    __builtin_shufflevector(                   \
        left, right,                           \
        WEFT_DETAIL_IN_QUADS(at, at + 1, at + WEFT_DETAIL_VECTOR_WORDS, at + 1 + WEFT_DETAIL_VECTOR_WORDS))

/* A bit for each slot whose mask is set. */
WEFT_FUNCTION uint32_t weft_detail_slot_bits(const int32_t *masks) {
    uint32_t bits = 0;
    for (int first = 0; first < WEFT_DETAIL_ROW_SLOTS; first += WEFT_DETAIL_VECTOR_WORDS)
        bits |= (uint32_t)WEFT_DETAIL_SIGN_BITS(*(const weft_detail_quads *)(masks + first)) << first;
    return bits;
}

/* The largest value that is fetched whole, in quads. */
enum { WEFT_DETAIL_MOST_QUADS = 8 };

/*
 * Turns a value of `step` quads for each slot into a state's storage, and says whether it could. The quads
 * have only just been stored. They are loaded one by one, because a wider load would wait until those stores
 * had reached the cache.
 */
WEFT_FUNCTION bool weft_detail_transpose_quads(void *storage, const void *values, size_t step) {
    const size_t parts = WEFT_DETAIL_ROW_SLOTS / WEFT_DETAIL_VECTOR_WORDS;
    WEFT_UNROLL
    for (size_t piece = 0; piece < step * parts; piece++) {
        const size_t quad = piece / parts, first = piece % parts * WEFT_DETAIL_VECTOR_WORDS;
        const weft_detail_quad *const quads = (const weft_detail_quad *)values + first * step + quad;
        weft_detail_quads *const words =
            (weft_detail_quads *)((float *)storage + quad * 4 * WEFT_DETAIL_ROW_SLOTS + first);
        const int stride = WEFT_DETAIL_ROW_SLOTS / WEFT_DETAIL_VECTOR_WORDS;
        const weft_detail_quads a = weft_detail_every_fourth_quad(quads, step),
                                b = weft_detail_every_fourth_quad(quads + step, step),
                                c = weft_detail_every_fourth_quad(quads + 2 * step, step),
                                d = weft_detail_every_fourth_quad(quads + 3 * step, step);
        const weft_detail_quads low_ab = WEFT_DETAIL_MIX_WORDS(a, b, 0),
                                high_ab = WEFT_DETAIL_MIX_WORDS(a, b, 2),
                                low_cd = WEFT_DETAIL_MIX_WORDS(c, d, 0),
                                high_cd = WEFT_DETAIL_MIX_WORDS(c, d, 2);
        words[0] = WEFT_DETAIL_MIX_PAIRS(low_ab, low_cd, 0);
        words[stride] = WEFT_DETAIL_MIX_PAIRS(low_ab, low_cd, 2);
        words[2 * stride] = WEFT_DETAIL_MIX_PAIRS(high_ab, high_cd, 0);
        words[3 * stride] = WEFT_DETAIL_MIX_PAIRS(high_ab, high_cd, 2);
    }
    return true;
}

#else

WEFT_FUNCTION uint32_t weft_detail_slot_bits(const int32_t *masks) {
    uint32_t bits = 0;
    WEFT_UNROLL
    for (int slot = 0; slot < WEFT_DETAIL_ROW_SLOTS; slot++)
        bits |= (uint32_t)masks[slot] & 1U << slot;
    return bits;
}

enum { WEFT_DETAIL_MOST_QUADS = 1 };
#define weft_detail_transpose_quads(storage, values, step) false

#endif
#endif
