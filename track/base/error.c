#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[TRACK_MESSAGE_BYTES];

void track_set_error(const char *format, ...) {
    char text[TRACK_MESSAGE_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* Messages quote files, whose control characters must not reach a terminal. */
    for (size_t i = 0; i < sizeof text; i++)
        message[i] = (char)(text[i] != '\0' && (unsigned char)text[i] < ' ' ? '?' : text[i]);
}

const char *track_error_message(void) {
    return message;
}

void track_print_error(void) {
    (void)fprintf(stderr, "weft-track: %s\n", message);
}

void track_keep_first_error(track_first_error *error) {
    if (!atomic_exchange(&error->is_set, true))
        memcpy(error->message, message, sizeof message);
}
