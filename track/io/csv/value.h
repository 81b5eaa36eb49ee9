/** Numbers in flags and settings. The message of a failure starts with `name`. */
#ifndef TRACK_VALUE_H
#define TRACK_VALUE_H

#include "text.h"

#include <stdint.h>
#include <string.h>

weft_status track_read_real(const char *name, track_span text, double least, double most, double *value);
weft_status track_read_whole(const char *name, track_span text, uint64_t least, uint64_t most,
                             uint64_t *value);

static inline track_span track_span_of(const char *text) {
    return (track_span){text, text + strlen(text)};
}

#endif
