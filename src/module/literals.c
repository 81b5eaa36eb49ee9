#include "module/literals.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static bool is_in_name(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

/* Where the string or character constant that begins at `quote` ends. */
static char *skip_constant(char *quote) {
    char *next = quote + 1;
    for (; *next && *next != *quote && *next != '\n'; next++)
        next += next[0] == '\\' && next[1];
    return *next ? next : next - 1;
}

/* The last character before `end` that is neither a space nor in a line that the preprocessor left. */
static const char *previous_character(const char *text, const char *end) {
    for (const char *next = end - 1; next > text; next--) {
        if (*next == '\n') {
            const char *line = memrchr(text, '\n', (size_t)(next - text));
            if (line && line[1] == '#')
                next = line + 1;
        } else if (!isspace((unsigned char)*next)) {
            return next;
        }
    }
    return text;
}

/* A parenthesis after a name or a bracket belongs to a function, a statement or a lambda. */
static bool may_open_type(const char *text, const char *parenthesis) {
    const char *before = previous_character(text, parenthesis), *word = before + 1;
    while (word > text && is_in_name(word[-1]))
        word--;
    if (before + 1 - word == strlen("return") && strncmp(word, "return", strlen("return")) == 0)
        return true;
    return !is_in_name(*before) && *before != ']' && *before != ')';
}

void weft_respell_compound_literals(char *text) {
    for (char *next = text; *next; next++) {
        if (*next == '"' || *next == '\'')
            next = skip_constant(next);
        if (*next != '(')
            continue;
        char *name = next + 1 + strspn(next + 1, " ");
        if (strncmp(name, "struct ", strlen("struct ")) == 0)
            name += strlen("struct ");
        char *end = name;
        while (is_in_name(*end))
            end++;
        char *close = end + strspn(end, " ");
        if (end > name && *close == ')' && close[1 + strspn(close + 1, " \n")] == '{' &&
            may_open_type(text, next)) {
            memset(next, ' ', (size_t)(name - next));
            *close = ' ';
        }
    }
}
