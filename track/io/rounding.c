#include "rounding.h"

#include <inttypes.h>
#include <stdio.h>

enum { CONVINCING_ZEROS = 5 };

static const uint64_t FIRST_LONG_ID = 1000000000000000U;

void track_rounding_note(track_rounding *rounding, const track_csv *csv, size_t column, uint64_t id) {
    uint64_t kept = id;
    for (; kept >= FIRST_LONG_ID && kept % 10 == 0; kept /= 10)
        rounding->zero_count++;
    rounding->has_long_exact_id = rounding->has_long_exact_id || kept >= FIRST_LONG_ID;
    /* Ids that are round by design, such as multiples of 10^15, have zeros well before the 15th place too. */
    if (kept == id || kept % 1000 == 0 || rounding->complaint[0])
        return;
    track_set_error(
        "%" PRIu64
        " and all the other long ids end in zeros after 15 digits, so a spreadsheet has rounded them; "
        "export them as text",
        id);
    track_csv_locate_error(csv, column);
    snprintf(rounding->complaint, sizeof rounding->complaint, "%s", weft_error_message());
}

weft_status track_rounding_check(const track_rounding *rounding) {
    if (rounding->has_long_exact_id || rounding->zero_count < CONVINCING_ZEROS || !rounding->complaint[0])
        return WEFT_OK;
    return track_refuse("%s", rounding->complaint);
}

const char *track_rounding_hint(uint64_t id) {
    return id >= FIRST_LONG_ID ? "; if a spreadsheet has rounded the ids, export them as text" : "";
}
