/** Numbers to text, whatever the locale. A batch is done at a time, so that most of the work fills vectors.
 */
#ifndef TRACK_DIGITS_H
#define TRACK_DIGITS_H

#include <stdint.h>

enum { TRACK_DIGITS_BATCH = 32 };

/** The text has no terminator, and the bytes after it mean nothing. */
typedef struct track_number_text {
    char text[31];
    uint8_t length;
} track_number_text;

void track_format_wholes(const uint64_t values[TRACK_DIGITS_BATCH],
                         track_number_text texts[TRACK_DIGITS_BATCH]);

/** With enough digits, and few more, to read back as the same float, directly or through a double. */
void track_format_floats(const float values[TRACK_DIGITS_BATCH], track_number_text texts[TRACK_DIGITS_BATCH]);

#endif
