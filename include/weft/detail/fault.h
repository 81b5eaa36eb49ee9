/* Writes a failed assertion to the launch's weft_fault. */
#ifndef WEFT_DETAIL_FAULT_H
#define WEFT_DETAIL_FAULT_H

#define WEFT_DETAIL_CLAIM_BY_ATOMICS(fault)                             \
    (!weft_atomic_load(&(fault)->claimed, WEFT_DEVICE, WEFT_RELAXED) && \
     !weft_atomic_exchange(&(fault)->claimed, 1U, WEFT_DEVICE, WEFT_RELAXED))
#define WEFT_DETAIL_PUBLISH_BY_ATOMICS(fault, length) \
    weft_atomic_store(&(fault)->text_length, length, WEFT_DEVICE, WEFT_RELEASE)

/* The target gives the qualifier of a string literal, its printf, the qualifiers of a function that is rarely
 * called, and the way from a block to the launch's weft_fault. */
#include WEFT_DETAIL_TARGET_HEADER(fault.h)

/* It may also have its own way for a lane to become the record's writer, and to say that it has finished. */
#ifndef WEFT_DETAIL_CLAIM_FAULT
#define WEFT_DETAIL_CLAIM_FAULT WEFT_DETAIL_CLAIM_BY_ATOMICS
#define WEFT_DETAIL_PUBLISH_FAULT WEFT_DETAIL_PUBLISH_BY_ATOMICS
#endif

/* Of a longer path only the end is kept, to leave room for the condition. */
enum { WEFT_DETAIL_MOST_PATH_BYTES = 120 };

WEFT_FUNCTION bool weft_detail_holds(bool condition) {
    return condition;
}

WEFT_FUNCTION void weft_detail_put_character(WEFT_GLOBAL weft_fault *fault, uint32_t *length,
                                             char character) {
    if (*length < WEFT_FAULT_TEXT_BYTES - 1)
        fault->text[(*length)++] = character;
}

WEFT_FUNCTION void weft_detail_put_text(WEFT_GLOBAL weft_fault *fault, uint32_t *length,
                                        WEFT_DETAIL_LITERAL char *text) {
    for (; *text; text++)
        weft_detail_put_character(fault, length, *text);
}

/* The first lane to come writes "FILE:LINE: CONDITION". Returns false, as the assertion does. */
WEFT_DETAIL_COLD bool weft_detail_fail(WEFT_GLOBAL weft_fault *fault, uint32_t line,
                                       WEFT_DETAIL_LITERAL char *file, uint32_t file_length,
                                       WEFT_DETAIL_LITERAL char *condition) {
    if (!WEFT_DETAIL_CLAIM_FAULT(fault))
        return false;
    uint32_t length = 0, power = 1;
    weft_detail_put_text(
        fault, &length,
        file + (file_length > WEFT_DETAIL_MOST_PATH_BYTES ? file_length - WEFT_DETAIL_MOST_PATH_BYTES : 0));
    weft_detail_put_character(fault, &length, ':');
    while (line / power >= 10)
        power *= 10;
    for (; power > 0; power /= 10)
        weft_detail_put_character(fault, &length, (char)('0' + line / power % 10));
    weft_detail_put_text(fault, &length, ": ");
    weft_detail_put_text(fault, &length, condition);
    fault->text[length] = 0;
    fault->line = line;
    WEFT_DETAIL_PUBLISH_FAULT(fault, length);
    return false;
}

#endif
