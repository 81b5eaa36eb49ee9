#include "failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* A progress bar may be on the line. */
static const char ERASE_LINE[] = "\r\033[K";

void track_print_error(void) {
    (void)fprintf(stderr, "weft-track: %s\n", weft_error_message());
}

void track_warn(const char *format, ...) {
    char text[TRACK_MESSAGE_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    track_replace_control_characters(text);
    (void)fprintf(stderr, "%swarning: %s\n", isatty(STDERR_FILENO) ? ERASE_LINE : "", text);
}

void track_keep_first_error(track_first_error *error) {
    if (!atomic_exchange(&error->is_set, true))
        (void)snprintf(error->message, sizeof error->message, "%s", weft_error_message());
}
