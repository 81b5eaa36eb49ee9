#include "value.h"

#include "number.h"
#include "track/base/error.h"

#include <inttypes.h>

static weft_status check_spelling(const char *name, track_span text, const char *fault) {
    if (memchr(text.begin, ',', track_span_length(text)))
        fault = "has a comma; write a decimal point, and no thousands separators";
    return fault ? track_refuse("%s: '%.*s' %s", name, (int)track_span_length(text), text.begin, fault)
                 : WEFT_OK;
}

weft_status track_read_real(const char *name, track_span text, double least, double most, double *value) {
    char mark = 0;
    const char *fault = track_parse_real(track_span_trim(text), &mark, value);
    WEFT_TRY(check_spelling(name, text, fault));
    if (*value >= least && *value <= most)
        return WEFT_OK;
    return track_refuse("%s must be from %g to %g, not %g", name, least, most, *value);
}

weft_status track_read_whole(const char *name, track_span text, uint64_t least, uint64_t most,
                             uint64_t *value) {
    char mark = 0;
    const char *fault = track_parse_whole(track_span_trim(text), &mark, value);
    WEFT_TRY(check_spelling(name, text, fault));
    if (*value >= least && *value <= most)
        return WEFT_OK;
    return track_refuse("%s must be from %" PRIu64 " to %" PRIu64 ", not %" PRIu64, name, least, most,
                        *value);
}
