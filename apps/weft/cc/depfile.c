#include "depfile.h"

#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reads the path at `*text` and moves past it. It is empty at a separator. */
static const char *read_path(const char **text) {
    char *path = text_allocate(strcspn(*text, "\n"));
    const char *next = *text;
    for (char *end = path; *next && !strchr(" \t\n", *next); *end++ = *next++) {
        if (text_starts_with(next, "\\\n"))
            break;
        if ((next[0] == '\\' && next[1] && strchr(" \t#:", next[1])) || text_starts_with(next, "$$"))
            next++;
    }
    *text = *next ? next + 1 : next;
    return path;
}

/* The paths as the compilers spelled them, and what they resolve to, by which repeats are told. */
typedef struct path_list {
    word_list spelled, resolved;
} path_list;

static void add_once(path_list *paths, const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved) || words_contain(&paths->resolved, resolved))
        return;
    words_add(&paths->resolved, text_format("%s", resolved));
    words_add(&paths->spelled, path);
}

static bool collect(const char *part, path_list *paths) {
    const char *rule = text_of_file(part, NULL);
    if (!rule)
        return complain("cannot read '%s': %s", part, strerror(errno));
    const char *colon = strchr(rule, ':');
    for (const char *next = colon ? colon + 1 : ""; *next;)
        add_once(paths, read_path(&next));
    return true;
}

static const char *spelling_of(const cc_options *options, const char *path) {
    char folder[PATH_MAX];
    if (options->absolute_depfile && *path != '/' && getcwd(folder, sizeof folder))
        path = text_format("%s/%s", folder, path);
    return text_quoted_for_make(path);
}

/* The first path is the source, which gets no empty rule: without it there is nothing to build. */
static void write_rules(FILE *stream, const cc_options *options, const char *const *paths, size_t count) {
    if (options->depfile_targets.count == 0)
        fputs(text_quoted_for_make(options->output), stream);
    for (size_t i = 0; i < options->depfile_targets.count; i++)
        fprintf(stream, "%s%s", i ? " " : "", options->depfile_targets.items[i]);
    fputc(':', stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, " \\\n %s", spelling_of(options, paths[i]));
    fputc('\n', stream);
    for (size_t i = 1; options->phony_headers && i < count; i++)
        fprintf(stream, "%s:\n", spelling_of(options, paths[i]));
}

bool depfile_merge(const cc_options *options, const word_list *parts, const word_list *ignored) {
    path_list paths = {0};
    for (size_t i = 0; i < ignored->count; i++)
        add_once(&paths, ignored->items[i]);
    const size_t first = paths.spelled.count;
    for (size_t i = 0; i < parts->count; i++)
        if (!collect(parts->items[i], &paths))
            return false;
    atomic_file file;
    if (atomic_file_open(&file, options->depfile)) {
        write_rules(file.stream, options, paths.spelled.items + first, paths.spelled.count - first);
        if (atomic_file_commit(&file))
            return true;
    }
    return complain("cannot write '%s': %s", options->depfile, strerror(errno));
}
