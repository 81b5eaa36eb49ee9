#include "words.h"

#include "support/file.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct allocation {
    struct allocation *previous;
} allocation;

/* Keeps every allocation reachable, so that none is a leak. */
static allocation *latest_allocation;

static void *allocate(size_t bytes) {
    allocation *block = calloc(1, sizeof *block + bytes);
    if (!block) {
        complain("out of memory");
        exit(EXIT_FAILURE);
    }
    block->previous = latest_allocation;
    latest_allocation = block;
    return block + 1;
}

char *text_allocate(size_t length) {
    return allocate(length + 1);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = text_allocate(length);
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

char *text_quoted_for_make(const char *path) {
    char *quoted = text_allocate(2 * strlen(path));
    for (char *end = quoted; *path; *end++ = *path++)
        if (strchr(" \t#$", *path))
            *end++ = *path == '$' ? '$' : '\\';
    return quoted;
}

char *text_of_file(const char *path, size_t *size) {
    size_t length = 0;
    char *bytes = read_whole_file(path, &length);
    char *text = bytes ? memcpy(text_allocate(length), bytes, length) : NULL;
    free(bytes);
    if (size)
        *size = length;
    return text;
}

char *text_stem(const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return text_format("%.*s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path);
}

void words_add_array(word_list *list, const char *const *words) {
    for (; *words; words++) {
        if (list->count == list->capacity) {
            list->capacity = 2 * list->capacity + 16;
            const char **items = allocate((list->capacity + 1) * sizeof *items);
            for (size_t i = 0; i < list->count; i++)
                items[i] = list->items[i];
            list->items = items;
        }
        list->items[list->count++] = *words;
    }
}

void words_add_list(word_list *list, const word_list *more) {
    if (more->count)
        words_add_array(list, more->items);
}

void words_add_shell_words(word_list *list, const char *text) {
    while (*(text += strspn(text, " \t"))) {
        char *word = text_allocate(strlen(text)), *end = word;
        for (char quote = 0; *text && (quote || !strchr(" \t", *text)); text++) {
            const bool escapes =
                *text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"\\$`", text[1])));
            if (escapes)
                *end++ = *++text;
            else if (*text == quote)
                quote = 0;
            else if (!quote && strchr("'\"", *text))
                quote = *text;
            else
                *end++ = *text;
        }
        words_add(list, word);
    }
}

bool words_contain(const word_list *list, const char *word) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], word) == 0)
            return true;
    return false;
}

word_list words_split(const char *text, const char *separators) {
    word_list list = {0};
    char *rest = text_format("%s", text);
    for (const char *word; (word = strsep(&rest, separators));)
        if (*word)
            words_add(&list, word);
    return list;
}

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("weft cc: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}
