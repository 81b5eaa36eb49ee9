#include "error.h"

#include <stdarg.h>
#include <stdio.h>

void track_set_error(const char *format, ...) {
    char text[TRACK_MESSAGE_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* Messages quote files, whose control characters must not reach a terminal. */
    for (char *at = text; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    (void)weft_error_report(WEFT_ERROR_ARGUMENT, "%s", text);
}
