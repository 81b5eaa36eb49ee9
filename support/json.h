/* Reading JSON. */
#ifndef WEFT_COMMON_JSON_H
#define WEFT_COMMON_JSON_H

#include <stddef.h>

typedef enum json_type {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} json_type;

typedef struct json {
    json_type type;
    double number;
    char *text, *key;          /* `key` for a member of an object */
    struct json *first, *next; /* the elements or members, in order */
} json;

/* `text` has a zero byte at `size`. On failure gives NULL, and where it stopped making sense. */
json *json_parse(const char *text, size_t size, size_t *fault_offset);
void json_free(json *value);

/* These take NULL. For what is absent or of another type they give NULL, NaN, "" and no elements. */
const json *json_member(const json *object, const char *key);
double json_number(const json *object, const char *key);
const char *json_text(const json *object, const char *key);
const json *json_elements(const json *object, const char *key);

#endif
