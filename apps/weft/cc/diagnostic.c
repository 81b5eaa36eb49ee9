#include "diagnostic.h"

#include "support/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

/* `at` is where the numbers may start: ":6:9:", ":6:" or nvcc's "(6):". gcc ends some with a comma. */
static const char *read_numbers(const char *at, source_place *place) {
    if ((*at != ':' && *at != '(') || strspn(at + 1, digits) == 0)
        return NULL;
    char *end = NULL;
    place->line = strtol(at + 1, &end, 10);
    place->column = *at == ':' && *end == ':' && strspn(end + 1, digits) ? strtol(end + 1, &end, 10) : 0;
    if (*at == '(' && *end++ != ')')
        return NULL;
    return (*end == ':' || *end == ',') && (end[1] == ' ' || !end[1]) ? end : NULL;
}

const char *place_read(const char *text, source_place *place) {
    for (const char *at = text; *(at += strcspn(at, ":(")); at++) {
        const char *end = read_numbers(at, place);
        if (end) {
            place->file = text_format("%.*s", (int)(at - text), text);
            place->spelling = text_format("%.*s", (int)(end - text), text);
            return end + 1 + strspn(end + 1, " ");
        }
    }
    return NULL;
}

/* Resolved, because a compiler cache may have made the path relative. */
bool place_is_in(const source_place *place, const char *folder) {
    char file[PATH_MAX], parent[PATH_MAX];
    return realpath(place->file, file) && realpath(folder, parent) && text_starts_with(file, parent) &&
           file[strlen(parent)] == '/';
}

const char *place_source_line(const source_place *place) {
    static const char *last_file, *last_text;
    if (!last_file || strcmp(last_file, place->file) != 0)
        last_text = text_of_file(last_file = place->file, NULL);
    const char *line = last_text;
    for (long number = 1; line && number < place->line; number++)
        if ((line = strchr(line, '\n')))
            line++;
    return line ? text_format("%.*s", (int)strcspn(line, "\r\n"), line) : NULL;
}

const char *place_word(const source_place *place) {
    static const char in_names[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *line = place_source_line(place);
    if (!line || place->column < 1 || (size_t)place->column > strlen(line))
        return "";
    const char *word = line + place->column - 1;
    return text_format("%.*s", (int)strspn(word, in_names), word);
}

typedef struct reader {
    const char *weft_folder;
    diagnostic *first, *last;
    source_place inlined_at; /* gcc names the user's call before an error in an inlined function */
} reader;

/* The text after "error: ", "fatal error: " or nvcc's "warning #177-D: "; NULL for another kind. */
static const char *text_after_kind(const char *rest, const char *kind) {
    const char *colon = strstr(rest, ": "), *found = strstr(rest, kind);
    return colon && found && found < colon ? colon + 2 : NULL;
}

static void start_diagnostic(reader *self, source_place place, const char *text, bool is_error) {
    diagnostic *added = (diagnostic *)text_allocate(sizeof *added);
    *added = (diagnostic){.place = place, .is_error = is_error, .text = text};
    added->arose_in_weft = place_is_in(&place, self->weft_folder);
    if (added->arose_in_weft && self->inlined_at.file)
        added->place = self->inlined_at;
    self->inlined_at.file = NULL;
    *(self->last ? &self->last->next : &self->first) = added;
    self->last = added;
}

static void add_note(reader *self, source_place place, const char *text, const char *whole_line) {
    diagnostic *last = self->last;
    const bool is_about_macro = strstr(text, "in expansion of macro") ||
                                strstr(text, "in definition of macro") || strstr(text, "expanded from macro");
    if (place_is_in(&place, self->weft_folder))
        last->arose_in_weft |= strstr(text, "expanded from macro") != NULL;
    else if (place_is_in(&last->place, self->weft_folder))
        last->place = place;
    else if (!is_about_macro && !last->arose_in_weft && !strstr(text, "reported only once"))
        words_add(&last->notes, whole_line);
}

/* nvcc follows an error in a template with "... at line 6 of k.c". */
static void read_instantiation(reader *self, const char *line) {
    const char *at = strstr(line, " at line "), *file = at ? strstr(at, " of ") : NULL;
    if (file && self->last && place_is_in(&self->last->place, self->weft_folder))
        place_read(text_format("%s(%ld):", file + strlen(" of "), strtol(at + strlen(" at line "), NULL, 10)),
                   &self->last->place);
}

static void read_indented_line(reader *self, const char *line) {
    const char *inlined = strstr(line, "inlined from '"), *at = inlined ? strstr(inlined, "' at ") : NULL;
    source_place place;
    if (!at)
        read_instantiation(self, line);
    else if (!self->inlined_at.file && place_read(at + strlen("' at "), &place) &&
             !place_is_in(&place, self->weft_folder))
        self->inlined_at = place;
}

static void read_line(reader *self, const char *line) {
    if (*line == ' ') {
        read_indented_line(self, line);
        return;
    }
    source_place place;
    const char *rest = place_read(line, &place);
    if (!rest)
        return;
    const char *error = text_after_kind(rest, "error"), *warning = text_after_kind(rest, "warning");
    if (error || warning)
        start_diagnostic(self, place, error ? error : warning, error != NULL);
    else if (self->last && text_after_kind(rest, "note"))
        add_note(self, place, rest, line);
}

diagnostic *diagnostics_read(const char *messages, const char *weft_folder) {
    reader self = {.weft_folder = weft_folder};
    const word_list lines = words_split(messages, "\n");
    for (size_t i = 0; i < lines.count; i++)
        read_line(&self, lines.items[i]);
    return self.first;
}
