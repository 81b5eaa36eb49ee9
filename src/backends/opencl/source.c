#include "backends/opencl/source.h"

#include "core/error.h"
#include "core/heap.h"
#include "recipe/opencl_text.h"

#include <stdlib.h>
#include <string.h>

/* Rewrites the C preprocessor's `# 12 "file" 2`, which not every compiler takes, as `#line 12 "file"`. */
static char *copy_line(char *target, const char *line, size_t length) {
    if (length > 2 && line[0] == '#' && line[1] == ' ' && line[2] >= '0' && line[2] <= '9') {
        const char *quote = memrchr(line, '"', length);
        if (line[2] == '0' || !quote)
            return target;
        target = stpcpy(target, "#line");
        length = (size_t)(quote - line++);
    }
    target = mempcpy(target, line, length);
    *target = '\n';
    return target + 1;
}

static const char *next_line(const char *line) {
    const char *end = line + strcspn(line, "\n");
    return end + (*end != 0);
}

char *weft_opencl_portable_source(const char *preprocessed) {
    const size_t length = weft_opencl_respell(NULL, preprocessed);
    char *respelled = weft_heap_allocate(length + 1);
    /* A marker grows by 4 bytes, and is longer than that. */
    char *source = respelled ? weft_heap_allocate_array(length + 1, 2) : NULL;
    if (source) {
        weft_opencl_respell(respelled, preprocessed);
        char *end = source;
        for (const char *line = respelled; *line; line = next_line(line))
            end = copy_line(end, line, strcspn(line, "\n"));
    }
    weft_heap_free(respelled);
    return source;
}

typedef struct user_place {
    const char *file;
    int file_length;
    long line;
} user_place;

static user_place follow_markers(const char *file, const char *source, long line_of_source) {
    static const char marker[] = "#line ";
    user_place place = {file, (int)strlen(file), 1};
    for (const char *line = source; *line && --line_of_source > 0; line = next_line(line)) {
        place.line++;
        if (strncmp(line, marker, strlen(marker)) != 0)
            continue;
        char *rest = NULL;
        place.line = strtol(line + strlen(marker), &rest, 10);
        place.file = rest + strspn(rest, " \"");
        place.file_length = (int)strcspn(place.file, "\"\n");
    }
    return place;
}

static bool line_has(const char *line, const char *words) {
    return memmem(line, strcspn(line, "\n"), words, strlen(words)) != NULL;
}

bool weft_opencl_log_blames(const char *log, const char *words) {
    for (const char *line = log; *line; line = next_line(line))
        if ((line_has(line, "error:") || line_has(line, "note:")) && line_has(line, words))
            return true;
    return false;
}

/* The lines after it quote the source with its macros expanded, which is of no use to anyone. */
static const char *first_error_in(const char *log, int *length) {
    const char *line = log;
    while (*line && !line_has(line, "error"))
        line = next_line(line);
    *length = (int)(*line ? strcspn(line, "\n") : strlen(log));
    return *line ? line : log;
}

void weft_opencl_report_log(const char *device_name, const char *file, const char *source, const char *log) {
    /* NVIDIA's compiler ignores the markers, and counts the lines of the whole text under this name. */
    static const char unnamed[] = "<kernel>:";
    int length = 0;
    const char *error = first_error_in(log, &length);
    if (strncmp(error, unnamed, strlen(unnamed)) != 0) {
        weft_error_set("%s could not build %s: %.*s", device_name, file, length, error);
        return;
    }
    char *rest = NULL;
    const user_place place = follow_markers(file, source, strtol(error + strlen(unnamed), &rest, 10));
    weft_error_set("%s could not build %s: %.*s:%ld%.*s", device_name, file, place.file_length, place.file,
                   place.line, length - (int)(rest - error), rest);
}
