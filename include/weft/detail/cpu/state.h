/*
 * States on a CPU. A state is cut into words, and the same word of all slots lies side by side, so that a
 * lane loop reads it as one vector. The loop's body works on a local copy. That is stored whether or not the
 * body changed it, so a condition in the body becomes a blend and not a masked store, which is slow on many
 * processors. The words are moved by plain loads and stores, so the compiler drops those that the body never
 * touches.
 */
#ifndef WEFT_DETAIL_CPU_STATE_H
#define WEFT_DETAIL_CPU_STATE_H

#include "../state.h"

/* Moved as floating-point numbers, words keep their bits, and gcc leaves a float field in a float's register.
 */
typedef uint8_t __attribute__((may_alias)) weft_detail_word_1;
typedef uint16_t __attribute__((may_alias)) weft_detail_word_2;
typedef float __attribute__((may_alias)) weft_detail_word_4;
typedef double __attribute__((may_alias)) weft_detail_word_8;

typedef struct weft_detail_stand_in {
    double unused;
} weft_detail_stand_in;

/*
 * Declares `name`, the bytes in a word of `type`, which the optimiser folds to a constant. A loop is
 * vectorised only if the words are the fields. A type's alignment is the width of its widest field, unless
 * WEFT_ALIGNED has raised it. Then the width of its first number counts, which shows in the bytes that an
 * initialiser of -1 sets.
 */
/* clang-format off */
#define WEFT_DETAIL_WORD_BYTES(type, name) \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"") \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
    _Pragma("GCC diagnostic ignored \"-Wint-conversion\"") \
    _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"") \
    const union { \
        __typeof__(__builtin_choose_expr(__alignof__(type) > 8, *(type *)0, *(weft_detail_stand_in *)0)) whole; \
        int64_t bits; \
    } name##_probe = {-1}; \
    _Pragma("GCC diagnostic pop") \
    const size_t name __attribute__((unused)) = \
        __alignof__(type) <= 8 ? __alignof__(type) : name##_probe.bits < 0 ? 8 : 4
/* clang-format on */

WEFT_FUNCTION void weft_detail_move_words(void *target, size_t target_stride, const void *source,
                                          size_t source_stride, size_t words, size_t word_bytes) {
    WEFT_UNROLL
    for (size_t word = 0; word < words; word++) {
        void *const to = (char *)target + word * target_stride;
        const void *const from = (const char *)source + word * source_stride;
        if (word_bytes == 8)
            *(weft_detail_word_8 *)to = *(const weft_detail_word_8 *)from;
        else if (word_bytes == 4)
            *(weft_detail_word_4 *)to = *(const weft_detail_word_4 *)from;
        else if (word_bytes == 2)
            *(weft_detail_word_2 *)to = *(const weft_detail_word_2 *)from;
        else
            *(weft_detail_word_1 *)to = *(const weft_detail_word_1 *)from;
    }
}

/* Uninitialised storage, which holds the first word of all slots, then the second, and so on. */
#define WEFT_DETAIL_STORAGE(type, storage, slots)           \
    typedef __typeof__(type) storage##_type;                \
    WEFT_DETAIL_WORD_BYTES(storage##_type, storage##_word); \
    _Alignas(64) unsigned char storage[sizeof(type) * (slots)]
#define WEFT_DETAIL_STATE(type, storage, slots) WEFT_DETAIL_STORAGE(type, storage, slots) = {0}

#define WEFT_DETAIL_WORDS_OF(storage) sizeof(storage##_type) / storage##_word, storage##_word
#define WEFT_DETAIL_FIRST_WORD(storage, slot) ((storage) + (size_t)(slot)*storage##_word)
#define WEFT_DETAIL_WORD_STRIDE(storage) (sizeof(storage) / sizeof(storage##_type) * storage##_word)
#define WEFT_DETAIL_LOAD_STATE(storage, slot, name)                                        \
    weft_detail_move_words(&(name), storage##_word, WEFT_DETAIL_FIRST_WORD(storage, slot), \
                           WEFT_DETAIL_WORD_STRIDE(storage), WEFT_DETAIL_WORDS_OF(storage))
#define WEFT_DETAIL_STORE_STATE(storage, slot, name)                                                         \
    weft_detail_move_words(WEFT_DETAIL_FIRST_WORD(storage, slot), WEFT_DETAIL_WORD_STRIDE(storage), &(name), \
                           storage##_word, WEFT_DETAIL_WORDS_OF(storage))

#define WEFT_DETAIL_BIND(storage, slot, name)                                    \
    for (int weft_bound_##name = 1; weft_bound_##name;)                          \
        for (storage##_type name; weft_bound_##name;)                            \
            for (WEFT_DETAIL_LOAD_STATE(storage, slot, name); weft_bound_##name; \
                 WEFT_DETAIL_STORE_STATE(storage, slot, name), weft_bound_##name = 0)

#define WEFT_DETAIL_LANE_SLOTS WEFT_DETAIL_LANE_COUNT
#define WEFT_DETAIL_SLOT_OF(lane) (lane)
#define WEFT_DETAIL_LANE_BODY(block, name)

/* gcc would unroll a short loop of constant length whole, before the vectoriser has seen it. */
#define WEFT_DETAIL_VECTOR_LOOP WEFT_DETAIL_INDEPENDENT WEFT_UNROLL_BY(1)

#define WEFT_DETAIL_EACH_LANE(block, lane) \
    WEFT_DETAIL_VECTOR_LOOP                \
    for (int lane = ((void)(block), 0); lane < WEFT_DETAIL_LANE_COUNT; lane++)

#define WEFT_DETAIL_EACH_LANE_2D(block, x, y, width)                                     \
    for (int weft_width_ = (width), weft_height_ = WEFT_DETAIL_LANE_COUNT / weft_width_, \
             y = ((void)(block), 0);                                                     \
         y < weft_height_; y++)                                                          \
        WEFT_DETAIL_VECTOR_LOOP                                                          \
    for (int x = 0; x < weft_width_; x++)

#endif
