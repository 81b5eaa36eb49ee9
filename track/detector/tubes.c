/* The text of the setting `tubes`. */
#include "survey.h"

#include <stdlib.h>
#include <string.h>

enum { TUBE_NUMBERS = 4 };
static const double MAX_SIZE = 1e5, MAX_RADIATION_LENGTHS = 1, MAX_ENERGY_LOSS = 0.1;

/* Returns where the tube's text ends, or NULL. */
static const char *parse_tube(track_tube *tube, const char *text) {
    const double most[TUBE_NUMBERS] = {MAX_SIZE, MAX_SIZE, MAX_RADIATION_LENGTHS, MAX_ENERGY_LOSS};
    float number[TUBE_NUMBERS];
    for (int i = 0; i < TUBE_NUMBERS; i++) {
        if (i > 0 && *text++ != ':')
            return NULL;
        char *end;
        number[i] = strtof(text, &end);
        if (end == text || !(number[i] >= 0 && number[i] <= most[i]))
            return NULL;
        text = end;
    }
    *tube = (track_tube){number[0], number[1], number[2], number[3]};
    return text;
}

weft_status track_parse_tubes(track_tubes *tubes, const char *text) {
    *tubes = (track_tubes){0};
    if (strcmp(text, "none") == 0)
        return WEFT_OK;
    for (const char *rest = text; tubes->count < TRACK_MAX_TUBES; rest++) {
        rest = parse_tube(&tubes->tube[tubes->count++], rest);
        if (rest && !*rest)
            return WEFT_OK;
        if (!rest || *rest != ',')
            break;
    }
    return weft_error_report(
        WEFT_ERROR_RANGE,
        "tubes must be none, or up to %d of RADIUS:HALF_LENGTH:RADIATION_LENGTHS:ENERGY_LOSS "
        "with commas between, in mm up to %g, x/X0 up to %g and GeV up to %g; not '%s'",
        TRACK_MAX_TUBES, MAX_SIZE, MAX_RADIATION_LENGTHS, MAX_ENERGY_LOSS, text);
}
