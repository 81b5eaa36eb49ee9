/** The bytes of a file, unpacked if they turn out to be gzip. Messages leave the file's name to the caller.
 */
#ifndef TRACK_BYTES_H
#define TRACK_BYTES_H

#include <stddef.h>
#include <weft/status.h>

typedef struct track_bytes track_bytes;

/** Close it even after a failure. */
weft_status track_bytes_open(const char *path, track_bytes **bytes);
void track_bytes_close(track_bytes *bytes);

/** Gives fewer than `capacity` bytes only at the end of the file, or before a failure. */
weft_status track_bytes_read(track_bytes *bytes, char *target, size_t capacity, size_t *count);

#endif
