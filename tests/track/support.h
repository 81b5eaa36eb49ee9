/* What weft-track's tests share. They run in scratch folders. */
#ifndef TRACK_TESTS_SUPPORT_H
#define TRACK_TESTS_SUPPORT_H

#include "harness/scratch.h"
#include "track/base/array.h"
#include "track/base/error.h"

#include <limits.h>
#include <math.h>

const char *track_program(void);
#define run_track(status, ...) scratch_run(status, track_program(), __VA_ARGS__)

/* These take a weft_status. */
#define assert_succeeds(call) assert_string_equal((call) == WEFT_OK ? "" : weft_error_message(), "")
#define assert_refused(call, words) \
    assert_contains((call) == WEFT_OK ? "(it succeeded)" : weft_error_message(), words)

#define assert_close(actual, expected, tolerance)                                                  \
    do {                                                                                           \
        const double actual_ = (actual), expected_ = (expected), tolerance_ = (tolerance);         \
        if (!(fabs(actual_ - expected_) <= tolerance_))                                            \
            fail_msg("%s is %.8g, not %.8g within %.3g", #actual, actual_, expected_, tolerance_); \
    } while (0)

/* For the command's own functions, which say only whether they succeeded. */
static inline weft_status status_of(bool succeeded) {
    return succeeded ? WEFT_OK : WEFT_ERROR_STATE;
}

/* Writes a detector and events, from event000000000, that have a few hundred seeds each. */
void simulate_small_events(const char *folder, const char *count);

bool file_exists(const char *path);
/* With no file more, hidden or not, on either side. */
void assert_same_folders(const char *first, const char *second);

/* The number that follows the first `label` in the text. */
double number_after(const char *text, const char *label);
size_t count_occurrences(const char *text, const char *words);

#endif
