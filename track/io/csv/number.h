/** Numbers to and from text, exactly and whatever the locale. */
#ifndef TRACK_NUMBER_H
#define TRACK_NUMBER_H

#include "text.h"

#include <endian.h>
#include <stdint.h>
#include <string.h>

enum { TRACK_NUMBER_BYTES = 32, TRACK_EXACT_POWERS = 23 };

/** The powers of ten that a double holds exactly. */
extern const double track_powers_of_ten[TRACK_EXACT_POWERS];

/**
 * These return NULL, or what is wrong with the text, as the rest of a sentence about it. They take a point or
 * a comma as the decimal mark, and store which in `mark` unless it is beyond doubt one, as in 1.5e3 or the
 * whole number 12.0.
 */
const char *track_parse_real(track_span text, char *mark, double *value);
const char *track_parse_whole(track_span text, char *mark, uint64_t *value);

/** These may write to TRACK_NUMBER_BYTES bytes. They add no terminator, and return the end of the number. */
char *track_format_whole(char *target, uint64_t value);
/** With enough digits, and few more, to read back as the same float, directly or through a double. */
char *track_format_float(char *target, float value);

/*
 * The plainest spellings, which nearly all fields have. These return the end, or NULL for anything else. They
 * read up to TRACK_TEXT_SLACK bytes past that end.
 */

/* Takes eight characters at a time, as one word, because a loop over them mispredicts its end. */
static inline const char *track_scan_digits(const char *at, uint64_t *value) {
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    for (unsigned count = 8; count == 8; at += count) {
        uint64_t word = 0;
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ 0x3030303030303030U;
        const uint64_t others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
        count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        /* With zeros shifted in before the digits, neighbours are joined into pairs, fours and all eight. */
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
        *value = *value * scales[count] + (uint32_t)(word * 10000 + (word >> 32));
    }
    return at;
}

static inline const char *track_scan_whole(const char *begin, uint64_t *value) {
    *value = 0;
    const char *end = track_scan_digits(begin, value);
    return end > begin && end - begin <= 19 ? end : NULL;
}

static inline const char *track_scan_real(const char *begin, char mark, double *value) {
    bool is_negative = *begin == '-';
    uint64_t digits = 0;
    const char *first = begin + is_negative, *point = track_scan_digits(first, &digits);
    const char *end = *point == mark && mark ? track_scan_digits(point + 1, &digits) : point;
    if (point == first || end - first > 15)
        return NULL;
    /* Both operands are exact, so the quotient is correctly rounded. */
    double size = (double)(int64_t)digits / track_powers_of_ten[end > point ? end - point - 1 : 0];
    *value = size * (1 - 2 * is_negative);
    return end;
}

#endif
