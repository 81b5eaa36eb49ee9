/**
 * The command only ever prints a failure and goes on or stops, so its own functions say just whether they
 * succeeded. The cause is in weft_error_message(), whoever set it.
 */
#ifndef TRACK_FAILURE_H
#define TRACK_FAILURE_H

#include "track/base/error.h"

#include <stdatomic.h>
#include <stdbool.h>

#define TRACK_FAIL(...) (track_set_error(__VA_ARGS__), false)

static inline bool track_check(weft_status status) {
    return status == WEFT_OK;
}

void track_print_error(void);
/** Prints a line that begins with "warning" to standard error. */
__attribute__((format(printf, 1, 2))) void track_warn(const char *format, ...);

/** Carries the first failure among some threads to the one that waits for them. Starts zeroed. */
typedef struct track_first_error {
    atomic_bool is_set;
    char message[TRACK_MESSAGE_BYTES];
} track_first_error;

void track_keep_first_error(track_first_error *error);

/** Call it once the threads have ended. */
static inline bool track_check_first_error(const track_first_error *error) {
    return !error->is_set || TRACK_FAIL("%s", error->message);
}

#endif
