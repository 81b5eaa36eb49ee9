#include "support/json.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { MAX_DEPTH = 200, REPLACEMENT = 0xFFFD };

static bool take(const char **next, const char *word) {
    *next += strspn(*next, " \t\r\n");
    bool matches = strncmp(*next, word, strlen(word)) == 0;
    *next += matches ? strlen(word) : 0;
    return matches;
}

static bool read_unit(const char **next, unsigned long *unit) {
    if (strncmp(*next, "\\u", 2) != 0 || strspn(*next + 2, DIGITS "abcdefABCDEF") < 4)
        return false;
    char digits[5] = {0};
    *unit = strtoul(memcpy(digits, *next + 2, 4), NULL, 16);
    *next += 6;
    return true;
}

static char *write_utf8(char *target, unsigned long point) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int extra = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *target++ = (char)(leads[extra] | point >> 6 * extra);
    while (extra-- > 0)
        *target++ = (char)(0x80 | (point >> 6 * extra & 0x3F));
    return target;
}

static char *read_escape(const char **next, char *target) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = (*next)[1] ? strchr(letters, (*next)[1]) : NULL;
    if (letter) {
        *next += 2;
        *target = meanings[letter - letters];
        return target + 1;
    }
    unsigned long point = 0, low = 0;
    if (!read_unit(next, &point))
        return NULL;
    const char *after = *next;
    if (point >> 10 == 0xD800 >> 10 && read_unit(&after, &low) && low >> 10 == 0xDC00 >> 10) {
        point = 0x10000 + ((point & 0x3FF) << 10 | (low & 0x3FF));
        *next = after;
    }
    return write_utf8(target, point == 0 || point >> 11 == 0xD800 >> 11 ? REPLACEMENT : point);
}

/* After the opening quote. */
static bool read_string(const char **next, char **text) {
    const char *end = *next;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    char *target = *text = calloc((size_t)(end - *next) + 1, 1);
    while (target && *next < end && (unsigned char)**next >= ' ') {
        if (**next == '\\')
            target = read_escape(next, target);
        else
            *target++ = *(*next)++;
    }
    return target && *next == end && take(next, "\"");
}

static bool read_number(const char **next, double *number) {
    const char *digits = *next + (**next == '-');
    size_t whole = strspn(digits, DIGITS);
    if (whole == 0 || (whole > 1 && *digits == '0'))
        return false;
    char *end = NULL;
    *number = strtod(*next, &end);
    *next = end;
    return end[-1] != '.' && (size_t)(end - digits) <= strspn(digits, DIGITS ".eE+-");
}

static bool read_value(const char **next, json *value, int depth);

static bool read_children(const char **next, json *parent, const char *closing, int depth) {
    if (take(next, closing))
        return true;
    json **link = &parent->first;
    do {
        json *child = *link = depth < MAX_DEPTH ? calloc(1, sizeof *child) : NULL;
        if (!child ||
            (parent->type == JSON_OBJECT &&
             !(take(next, "\"") && read_string(next, &child->key) && take(next, ":"))) ||
            !read_value(next, child, depth + 1))
            return false;
        link = &child->next;
    } while (take(next, ","));
    return take(next, closing);
}

static bool read_value(const char **next, json *value, int depth) {
    if (take(next, "null"))
        return true;
    value->number = take(next, "true");
    value->type = value->number != 0 || take(next, "false") ? JSON_BOOLEAN
                  : take(next, "\"")                        ? JSON_STRING
                  : take(next, "[")                         ? JSON_ARRAY
                  : take(next, "{")                         ? JSON_OBJECT
                                                            : JSON_NUMBER;
    switch (value->type) {
    case JSON_STRING:
        return read_string(next, &value->text);
    case JSON_ARRAY:
        return read_children(next, value, "]", depth);
    case JSON_OBJECT:
        return read_children(next, value, "}", depth);
    case JSON_NUMBER:
        return read_number(next, &value->number);
    default:
        return true;
    }
}

json *json_parse(const char *text, size_t size, size_t *fault_offset) {
    const char *next = text;
    json *value = calloc(1, sizeof *value);
    if (value && read_value(&next, value, 0) && take(&next, "") && next == text + size)
        return value;
    *fault_offset = (size_t)(next - text);
    json_free(value);
    return NULL;
}

void json_free(json *value) {
    for (json *next = NULL; value; value = next) {
        next = value->next;
        json_free(value->first);
        free(value->text);
        free(value->key);
        free(value);
    }
}

const json *json_member(const json *object, const char *key) {
    const json *member = object && object->type == JSON_OBJECT ? object->first : NULL;
    while (member && strcmp(member->key, key) != 0)
        member = member->next;
    return member;
}

double json_number(const json *object, const char *key) {
    const json *member = json_member(object, key);
    return member && member->type == JSON_NUMBER ? member->number : NAN;
}

const char *json_text(const json *object, const char *key) {
    const json *member = json_member(object, key);
    return member && member->type == JSON_STRING ? member->text : "";
}

const json *json_elements(const json *object, const char *key) {
    const json *member = json_member(object, key);
    return member && member->type == JSON_ARRAY ? member->first : NULL;
}
