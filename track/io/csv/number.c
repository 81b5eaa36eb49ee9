#include "number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 120, MAX_EXPONENT = 9999 };

/* Spreadsheets show numbers from here on with an exponent and few digits. */
static const uint64_t FIRST_ABBREVIATED = 100000000000U;
static const uint64_t LAST_EXACT_DOUBLE = (uint64_t)1 << 53;
static const char NOT_A_NUMBER[] = "is not a number";

const double track_powers_of_ten[TRACK_EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                        1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                        1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The value is digits * 10^exponent. */
typedef struct decimal {
    char digits[MAX_DIGITS + TRACK_NUMBER_BYTES];
    int count, exponent;
    char mark;
    bool is_negative, has_exponent;
} decimal;

static bool take(track_span *text, const char *prefix) {
    size_t length = strlen(prefix);
    bool is_there = track_span_length(*text) >= length && memcmp(text->begin, prefix, length) == 0;
    text->begin += is_there ? length : 0;
    return is_there;
}

static bool take_sign(track_span *text) {
    return !take(text, "+") && (take(text, "-") || take(text, "\xE2\x88\x92"));
}

static bool starts_with_digit(const track_span *text) {
    return text->begin < text->end && *text->begin >= '0' && *text->begin <= '9';
}

static int take_digits(track_span *text, decimal *number) {
    int before = number->count;
    while (starts_with_digit(text) && number->count < MAX_DIGITS)
        number->digits[number->count++] = *text->begin++;
    return number->count - before;
}

static bool take_exponent(track_span *text, decimal *number) {
    bool is_negative = take_sign(text), has_digits = starts_with_digit(text);
    int size = 0;
    for (; starts_with_digit(text); text->begin++)
        size = size < MAX_EXPONENT ? 10 * size + (*text->begin - '0') : size;
    number->exponent += is_negative ? -size : size;
    return has_digits;
}

static const char *split_decimal(track_span text, decimal *number) {
    number->mark = 0;
    number->count = number->exponent = 0;
    if (text.begin == text.end)
        return "is empty, but a number is needed";
    number->is_negative = take_sign(&text);
    take_digits(&text, number);
    if (take(&text, ".") || take(&text, ",")) {
        number->mark = text.begin[-1];
        number->exponent = -take_digits(&text, number);
        if (take(&text, ".") || take(&text, ","))
            return "is not a number; save the file without thousands separators";
    }
    number->has_exponent = take(&text, "e") || take(&text, "E");
    if (number->count == 0 || (number->has_exponent && !take_exponent(&text, number)))
        return NOT_A_NUMBER;
    return text.begin == text.end ? NULL : NOT_A_NUMBER;
}

const char *track_parse_real(track_span text, char *mark, double *value) {
    decimal number;
    const char *fault = split_decimal(text, &number);
    if (fault)
        return fault;
    if (number.mark && !number.has_exponent)
        *mark = number.mark;
    char *end = number.digits + number.count;
    *end++ = 'e';
    *end++ = number.exponent < 0 ? '-' : '+';
    *track_format_whole(end, (uint64_t)abs(number.exponent)) = '\0';
    double size = strtod(number.digits, NULL);
    *value = number.is_negative ? -size : size;
    return isfinite(size) ? NULL : "is too large";
}

const char *track_parse_whole(track_span text, char *mark, uint64_t *value) {
    decimal number;
    const char *fault = split_decimal(text, &number);
    if (fault)
        return fault;
    if (number.mark && !number.has_exponent && number.exponent == -3)
        *mark = number.mark;
    int whole_digits = number.count + number.exponent;
    *value = 0;
    for (int i = 0; i < number.count || (i < whole_digits && *value); i++) {
        unsigned digit = i < number.count ? (unsigned)(number.digits[i] - '0') : 0;
        if (i >= whole_digits && digit)
            return number.exponent == -3 ? "is not a whole number; save the file without thousands separators"
                                         : "is not a whole number";
        if (i < whole_digits &&
            (__builtin_mul_overflow(*value, 10, value) || __builtin_add_overflow(*value, digit, value)))
            return "does not fit in 64 bits";
    }
    if (number.is_negative && *value)
        return "is negative";
    bool lacks_digits = number.exponent > 0 && *value >= FIRST_ABBREVIATED;
    if (lacks_digits || (number.has_exponent && *value > LAST_EXACT_DOUBLE))
        return "has been rounded, as spreadsheets do to long ids; export the column as text or 64-bit "
               "integers";
    return NULL;
}

char *track_format_whole(char *target, uint64_t value) {
    char reversed[TRACK_NUMBER_BYTES];
    int count = 0;
    do {
        reversed[count++] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    while (count)
        *target++ = reversed[--count];
    return target;
}
