/** weft-track's own functions return false on failure, and leave the cause for the calling thread. */
#ifndef TRACK_ERROR_H
#define TRACK_ERROR_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <weft/status.h>

enum { TRACK_MESSAGE_BYTES = 2048 };

/** The arguments may include the current message, to add to it. */
__attribute__((format(printf, 1, 2))) void track_set_error(const char *format, ...);
#define TRACK_FAIL(...) (track_set_error(__VA_ARGS__), false)

const char *track_error_message(void);
void track_print_error(void);

/** Takes over the library's message if `status` is a failure. */
static inline bool track_check(weft_status status) {
    return status == WEFT_OK ||
           TRACK_FAIL("%s", *weft_error_message() ? weft_error_message() : weft_status_name(status));
}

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
