#include "value.h"

#include "number.h"
#include "track/base/error.h"

#include <inttypes.h>

static bool check_spelling(const char *name, track_span text, const char *fault) {
    if (memchr(text.begin, ',', track_span_length(text)))
        fault = "has a comma; write a decimal point, and no thousands separators";
    return !fault || TRACK_FAIL("%s: '%.*s' %s", name, (int)track_span_length(text), text.begin, fault);
}

bool track_read_real(const char *name, track_span text, double least, double most, double *value) {
    char mark = 0;
    const char *fault = track_parse_real(track_span_trim(text), &mark, value);
    return check_spelling(name, text, fault) &&
           ((*value >= least && *value <= most) ||
            TRACK_FAIL("%s must be from %g to %g, not %g", name, least, most, *value));
}

bool track_read_whole(const char *name, track_span text, uint64_t least, uint64_t most, uint64_t *value) {
    char mark = 0;
    const char *fault = track_parse_whole(track_span_trim(text), &mark, value);
    return check_spelling(name, text, fault) &&
           ((*value >= least && *value <= most) ||
            TRACK_FAIL("%s must be from %" PRIu64 " to %" PRIu64 ", not %" PRIu64, name, least, most,
                       *value));
}
