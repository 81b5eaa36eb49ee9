/*
 * Bytes that grow at the end, and are always followed by a zero. A buffer also serves as a list of words,
 * each with its terminator. Running out of memory is remembered, so that a caller checks once, when it is
 * done.
 */
#ifndef WEFT_MODULE_BUFFER_H
#define WEFT_MODULE_BUFFER_H

#include "core/error.h"

#include <stdbool.h>

typedef struct weft_buffer {
    char *bytes; /* NULL until something is added */
    size_t length, capacity;
    bool has_failed;
} weft_buffer;

void weft_buffer_add(weft_buffer *buffer, const void *bytes, size_t length);
void weft_buffer_print(weft_buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds the two parts as one word. */
void weft_buffer_add_word(weft_buffer *buffer, const char *prefix, const char *rest);
/* The list ends with NULL. */
void weft_buffer_add_words(weft_buffer *buffer, const char *const *words);
#define WEFT_ADD_WORDS(buffer, ...) weft_buffer_add_words(buffer, (const char *const[]){__VA_ARGS__, NULL})

/* The word after `word`, the first if that is NULL, or NULL past the last. */
const char *weft_buffer_next_word(const weft_buffer *buffer, const char *word);

/* Adds what is left to read of a file. Both return false, with errno set, if the file cannot be read. */
bool weft_buffer_read(weft_buffer *buffer, int file);
bool weft_buffer_read_path(weft_buffer *buffer, const char *path);

/* The bytes as text, which is empty if there are none. */
const char *weft_buffer_text(const weft_buffer *buffer);

/* WEFT_ERROR_MEMORY if anything could not be added. */
weft_status weft_buffer_status(const weft_buffer *buffer);

void weft_buffer_free(weft_buffer *buffer);

/* Writes all the bytes, or returns false with errno set. */
bool weft_write_whole(int file, const char *bytes, size_t length);

#endif
