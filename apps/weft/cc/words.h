/* Text and lists of words that last until the program ends. It ends at once if memory runs out. */
#ifndef WEFT_CC_WORDS_H
#define WEFT_CC_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Unless the list is empty, a NULL follows its items. */
typedef struct word_list {
    const char **items;
    size_t count, capacity;
} word_list;

char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *text_allocate(size_t length);
/* A path as it is written in a rule of make's. */
char *text_quoted_for_make(const char *path);
/* A file's text, or NULL with errno set. `size` may be NULL. */
char *text_of_file(const char *path, size_t *size);
/* `path` without its extension. */
char *text_stem(const char *path);

#define words_add(list, ...) words_add_array(list, (const char *const[]){__VA_ARGS__, NULL})
void words_add_array(word_list *list, const char *const *words);
void words_add_list(word_list *list, const word_list *more);
/* Splits at blanks, and heeds quotes and backslashes as a shell does. Nothing is expanded. */
void words_add_shell_words(word_list *list, const char *text);
bool words_contain(const word_list *list, const char *word);
word_list words_split(const char *text, const char *separators);

/* Prints a message from `weft cc` on standard error. Always false, for the caller to return. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
