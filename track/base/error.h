/** Failures are reported as in the rest of Weft: a status, and a message in weft_error_message(). */
#ifndef TRACK_ERROR_H
#define TRACK_ERROR_H

#include <weft/status.h>

enum { TRACK_MESSAGE_BYTES = 1024 };

/** Messages quote files, whose control characters must not reach a terminal. */
void track_replace_control_characters(char *text);

/** Sets the message, with control characters replaced. The arguments may include weft_error_message(). */
__attribute__((format(printf, 1, 2))) void track_set_error(const char *format, ...);

/** Sets the message and gives `status`. A macro, so that compilers see which status comes back. */
#define track_fail(status, ...) track_pass_status((track_set_error(__VA_ARGS__), (status)))
/** The usual failure: a file, a table or a setting makes no sense. */
#define track_refuse(...) track_fail(WEFT_ERROR_ARGUMENT, __VA_ARGS__)

static inline weft_status track_pass_status(weft_status status) {
    return status;
}

/** Returns from a public function with an error that names it and the parameter, if `pointer` is NULL. */
#define TRACK_REQUIRE(pointer)                                         \
    do {                                                               \
        if (!(pointer))                                                \
            return track_refuse("%s: %s is NULL", __func__, #pointer); \
    } while (0)

#endif
