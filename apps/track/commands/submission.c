#include "submission.h"

#include "../failure.h"
#include "output.h"
#include "track/base/array.h"
#include "track/io/csv/number.h"
#include "track/io/csv/reader.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct numbered_event {
    uint64_t id;
    const char *name;
} numbered_event;

static bool number_event(numbered_event *event, const char *name) {
    const char *end = name + strlen(name), *digits = end;
    while (digits > name && isdigit((unsigned char)digits[-1]))
        digits--;
    errno = 0;
    *event = (numbered_event){strtoull(digits, NULL, 10), name};
    return (digits < end && errno == 0) ||
           TRACK_FAIL("--submission takes each event_id from the number that ends the event's name, but '%s' "
                      "ends in no number of 64 bits",
                      name);
}

static int compare_ids(const void *first, const void *second) {
    const numbered_event *left = first, *right = second;
    return left->id != right->id ? TRACK_COMPARE(left->id, right->id) : strcmp(left->name, right->name);
}

/* In order of id, for free(); or NULL. */
static numbered_event *number_events(const track_event_list *events) {
    numbered_event *list = track_allocate(events->count, sizeof *list);
    bool succeeded = list;
    for (size_t i = 0; succeeded && i < events->count; i++)
        succeeded = number_event(&list[i], track_event_name(events->prefixes[i]));
    if (succeeded)
        qsort(list, events->count, sizeof *list, compare_ids);
    for (size_t i = 1; succeeded && i < events->count; i++)
        if (list[i].id == list[i - 1].id)
            succeeded = TRACK_FAIL("in --submission, %s and %s would both have the event_id %" PRIu64,
                                   list[i - 1].name, list[i].name, list[i].id);
    if (succeeded)
        return list;
    free(list);
    return NULL;
}

bool track_submission_check_names(const track_event_list *events) {
    numbered_event *list = number_events(events);
    const bool succeeded = list;
    free(list);
    return succeeded;
}

bool track_submission_spare_folder(char folder[PATH_MAX], const char *path) {
    return track_check(track_format_path(folder, "%s.weft-parts", path));
}

typedef struct event_rows {
    FILE *stream;
    uint64_t event_id;
} event_rows;

/* A failed write shows when the file is committed. */
static weft_status copy_row(void *context, const track_csv *csv, const track_value *values) {
    (void)csv;
    const event_rows *rows = context;
    const uint64_t fields[] = {rows->event_id, values[0].whole, values[1].whole};
    char line[TRACK_COUNT_OF(fields) * (TRACK_NUMBER_BYTES + 1)], *end = line;
    for (size_t i = 0; i < TRACK_COUNT_OF(fields); i++) {
        end = track_format_whole(end, fields[i]);
        *end++ = i + 1 < TRACK_COUNT_OF(fields) ? ',' : '\n';
    }
    (void)fwrite(line, (size_t)(end - line), 1, rows->stream);
    return WEFT_OK;
}

static bool copy_event(FILE *stream, const char *folder, numbered_event event) {
    static const track_column columns[] = {TRACK_WHOLE_COLUMN("hit_id"), TRACK_WHOLE_COLUMN("track_id")};
    char path[PATH_MAX];
    return track_check(track_format_path(path, "%s/%s-assignment.csv", folder, event.name)) &&
           track_check(track_csv_read(path, columns, TRACK_COUNT_OF(columns), copy_row,
                                      &(event_rows){stream, event.id}));
}

bool track_submission_write(const char *path, const char *folder, const track_event_list *events) {
    numbered_event *list = number_events(events);
    atomic_file file = {0};
    bool succeeded = list && track_file_open(&file, path);
    if (succeeded)
        fputs("event_id,hit_id,track_id\n", file.stream);
    for (size_t i = 0; succeeded && i < events->count; i++)
        succeeded = copy_event(file.stream, folder, list[i]);
    succeeded = succeeded && track_file_commit(&file, path);
    atomic_file_discard(&file);
    free(list);
    return succeeded;
}
