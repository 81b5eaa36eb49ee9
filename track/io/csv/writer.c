#include "writer.h"

#include "number.h"
#include "support/file.h"
#include "track/base/array.h"
#include "track/base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 16 };

struct track_writer {
    atomic_file file;
    const char *path;
    int first_error;
    char *end;
    char buffer[BUFFER_BYTES];
};

static bool refuse(const char *path, int cause) {
    return TRACK_FAIL("%s: cannot write it: %s", path, strerror(cause));
}

static void flush(track_writer *writer) {
    size_t count = (size_t)(writer->end - writer->buffer);
    if (!writer->first_error && fwrite(writer->buffer, 1, count, writer->file.stream) != count)
        writer->first_error = errno;
    writer->end = writer->buffer;
}

/* Flushing before a field, never after, leaves its comma in the buffer for the end of the row to replace. */
static char *next_field(track_writer *writer) {
    if (writer->buffer + BUFFER_BYTES - writer->end <= TRACK_NUMBER_BYTES)
        flush(writer);
    return writer->end;
}

track_writer *track_writer_open(const char *path, const char *header) {
    track_writer *writer = track_allocate(1, sizeof *writer);
    if (!writer)
        return NULL;
    if (!atomic_file_open(&writer->file, path)) {
        refuse(path, errno);
        free(writer);
        return NULL;
    }
    writer->path = path;
    writer->end = stpcpy(stpcpy(writer->buffer, header), "\n");
    return writer;
}

void track_writer_add_whole(track_writer *writer, uint64_t value) {
    writer->end = track_format_whole(next_field(writer), value);
    *writer->end++ = ',';
}

void track_writer_add_floats(track_writer *writer, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        writer->end = track_format_float(next_field(writer), values[i]);
        *writer->end++ = ',';
    }
}

void track_writer_end_row(track_writer *writer) {
    writer->end[-1] = '\n';
}

bool track_writer_flush(track_writer *writer) {
    flush(writer);
    if (!writer->first_error && fflush(writer->file.stream) != 0)
        writer->first_error = errno;
    return !writer->first_error || refuse(writer->path, writer->first_error);
}

bool track_writer_commit(track_writer *writer) {
    return atomic_file_commit(&writer->file) || refuse(writer->path, errno);
}

void track_writer_close(track_writer *writer) {
    if (writer)
        atomic_file_discard(&writer->file);
    free(writer);
}
