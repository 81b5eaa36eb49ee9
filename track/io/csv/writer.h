/** Writes a CSV file of numbers that appears whole or not at all. */
#ifndef TRACK_WRITER_H
#define TRACK_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct track_writer track_writer;

/** Writes the header line, and borrows `path`. Returns NULL on failure. */
track_writer *track_writer_open(const char *path, const char *header);

/** A failure in these is reported by track_writer_flush. */
void track_writer_add_whole(track_writer *writer, uint64_t value);
void track_writer_add_floats(track_writer *writer, const float *values, size_t count);
void track_writer_end_row(track_writer *writer);

/** Fails if any of the file could not be written. */
bool track_writer_flush(track_writer *writer);
/** Puts the flushed file in place. */
bool track_writer_commit(track_writer *writer);
/** Discards the file unless it was committed. Takes NULL. */
void track_writer_close(track_writer *writer);

#endif
