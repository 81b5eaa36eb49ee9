#include "depfile.h"

#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Reads the path at `*text` and moves past it. It is empty at a separator. */
static const char *read_path(const char **text) {
    char *path = text_allocate(strcspn(*text, "\n"));
    const char *next = *text;
    for (char *end = path; *next && !strchr(" \t\n", *next); *end++ = *next++) {
        if (text_starts_with(next, "\\\n"))
            break;
        if ((next[0] == '\\' && next[1] && strchr(" #:", next[1])) || text_starts_with(next, "$$"))
            next++;
    }
    *text = *next ? next + 1 : next;
    return path;
}

/* Paths become absolute, as a compiler cache may have made some relative. */
static void add_once(word_list *paths, const char *path) {
    char absolute[PATH_MAX];
    if (realpath(path, absolute) && !words_contain(paths, absolute))
        words_add(paths, text_format("%s", absolute));
}

static bool collect(const char *part, word_list *paths) {
    char *rule = read_whole_file(part, NULL);
    if (!rule)
        return complain("cannot read '%s': %s", part, strerror(errno));
    const char *colon = strchr(rule, ':');
    for (const char *next = colon ? colon + 1 : ""; *next;)
        add_once(paths, read_path(&next));
    free(rule);
    return true;
}

static void write_path(FILE *stream, const char *path) {
    for (; *path; path++) {
        if (strchr(" #$", *path))
            fputc(*path == '$' ? '$' : '\\', stream);
        fputc(*path, stream);
    }
}

static void write_rules(FILE *stream, const cc_options *options, const word_list *paths) {
    if (options->depfile_target)
        fputs(options->depfile_target, stream);
    else
        write_path(stream, options->output);
    fputc(':', stream);
    for (size_t i = 0; i < paths->count; i++) {
        fputs(" \\\n ", stream);
        write_path(stream, paths->items[i]);
    }
    fputc('\n', stream);
    for (size_t i = 0; options->phony_headers && i < paths->count; i++) {
        write_path(stream, paths->items[i]);
        fputs(":\n", stream);
    }
}

bool depfile_merge(const cc_options *options, const word_list *parts, const word_list *ignored) {
    word_list paths = {0};
    for (size_t i = 0; i < ignored->count; i++)
        add_once(&paths, ignored->items[i]);
    size_t first = paths.count;
    for (size_t i = 0; i < parts->count; i++)
        if (!collect(parts->items[i], &paths))
            return false;
    atomic_file file;
    if (atomic_file_open(&file, options->depfile)) {
        write_rules(file.stream, options,
                    &(word_list){.items = paths.items + first, .count = paths.count - first});
        if (atomic_file_commit(&file))
            return true;
    }
    return complain("cannot write '%s': %s", options->depfile, strerror(errno));
}
