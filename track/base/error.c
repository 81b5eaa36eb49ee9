#include "error.h"

#include <stdarg.h>
#include <stdio.h>

void track_replace_control_characters(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            *text = '?';
}

void track_set_error(const char *format, ...) {
    char text[TRACK_MESSAGE_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    track_replace_control_characters(text);
    (void)weft_error_report(WEFT_ERROR_ARGUMENT, "%s", text);
}
