/** Writes a CSV file of numbers that appears whole or not at all. */
#ifndef TRACK_WRITER_H
#define TRACK_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct track_writer track_writer;

/** Writes the header line, and borrows `path`. Returns NULL on failure. */
track_writer *track_writer_open(const char *path, const char *header);

/** A failure in these is reported when the file is committed. */
void track_writer_add_whole(track_writer *writer, uint64_t value);
void track_writer_add_floats(track_writer *writer, const float *values, size_t count);
void track_writer_end_row(track_writer *writer);

/** Puts the file in place, or discards it on failure. Either way frees the writer. */
bool track_writer_commit(track_writer *writer);

#endif
