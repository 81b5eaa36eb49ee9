#include "number.h"

#include <math.h>
#include <stdio.h>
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

/*
 * Writing numbers is most of the time that writing files takes, and their lengths are unpredictable. So the
 * functions below hold text in words, with its first character in the lowest byte, and hardly branch.
 */
static const uint32_t EIGHT_DIGITS = 100000000;

/* The eight digits of a number, with leading zeros: split into fours, then pairs, then single digits. */
static uint64_t spread_digits(uint32_t value) {
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t hundreds = (fours * 5243 >> 19) & 0x0000007F0000007FU;
    const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000FU;
    return tens | (pairs - 10 * tens) << 8;
}

static void store_digits(char *target, uint64_t digits) {
    const uint64_t text = htole64(digits | 0x3030303030303030U);
    memcpy(target, &text, sizeof text);
}

static char *format_short(char *target, uint32_t value) {
    const uint64_t digits = spread_digits(value);
    const int zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    store_digits(target, digits >> 8 * zeros);
    return target + 8 - zeros;
}

static char *append_eight(char *target, uint64_t value) {
    store_digits(target, spread_digits((uint32_t)(value % EIGHT_DIGITS)));
    return target + 8;
}

char *track_format_whole(char *target, uint64_t value) {
    if (value < EIGHT_DIGITS)
        return format_short(target, (uint32_t)value);
    const uint64_t upper = value / EIGHT_DIGITS;
    target = upper < EIGHT_DIGITS
                 ? format_short(target, (uint32_t)upper)
                 : append_eight(format_short(target, (uint32_t)(upper / EIGHT_DIGITS)), upper);
    return append_eight(target, value);
}

/* Writes `digits` / 10^decimals, which is less than 1, from the point on and without zeros at the end. */
static char *append_fraction(char *target, uint32_t digits, int decimals) {
    const uint64_t sixteen = digits * (uint64_t)(int64_t)track_powers_of_ten[16 - decimals];
    *target = '.';
    char *last = target + 1;
    uint64_t eight = sixteen / EIGHT_DIGITS;
    if (sixteen % EIGHT_DIGITS) {
        last = append_eight(last, eight);
        eight = sixteen % EIGHT_DIGITS;
    }
    const uint64_t spread = spread_digits((uint32_t)eight);
    store_digits(last, spread);
    return spread ? last + 8 - __builtin_clzll(spread) / 8 : target;
}

/*
 * The decimals that give the fewest of six, seven or eight digits which read back as `size`, or else nine,
 * which always do. Digits read back if they are nearer to the float than half the way to its neighbour.
 */
static int decimals_for(float size) {
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    /* The exponent of two tells that of ten to within one. 1233 / 4096 is about log10(2). */
    const int guess = 42 - (int)(((bits >> 23) * 1233 - 943) >> 12), low = guess > 0 ? guess : 0;
    const int least = low + ((double)size * track_powers_of_ten[low] < 1e5);
    const uint32_t power_bits = bits & 0x7F800000;
    float power = 0;
    memcpy(&power, &power_bits, sizeof power);
    /* All of this is exact. What is left after the last digit counts in units of 2^-64, and the gaps in
     * 2^-56. */
    uint64_t rest = (uint64_t)(int64_t)((double)size * track_powers_of_ten[least] * 0x1p43) << 21;
    int64_t gap_above = (int64_t)((double)power * track_powers_of_ten[least] * 0x1p32);
    int64_t gap_below = gap_above >> (bits == power_bits);
    int decimals = least;
#pragma GCC unroll 3
    for (int tried = 0, is_short = 1; tried < 3; tried++, rest *= 10, gap_above *= 10, gap_below *= 10) {
        const int64_t excess = (int64_t)rest >> 8;
        is_short &= (excess >= gap_below) | (excess <= -gap_above);
        decimals += is_short;
    }
    return decimals;
}

char *track_format_float(char *target, float value) {
    const float size = fabsf(value);
    if (!(size >= 1e-6F && size < 1e6F))
        return target + snprintf(target, TRACK_NUMBER_BYTES, "%.9g", (double)value);
    *target = '-';
    target += value < 0;
    const int decimals = decimals_for(size);
    const double scale = track_powers_of_ten[decimals];
    const int32_t whole = (int32_t)size, digits = (int32_t)((double)size * scale + 0.5);
    return append_fraction(format_short(target, (uint32_t)whole), (uint32_t)(digits - whole * (int64_t)scale),
                           decimals);
}
