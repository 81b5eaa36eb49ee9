#include "warning.h"

#include "error.h"

#include <stdarg.h>
#include <stdio.h>

void track_give_warning(track_warner warner, const char *format, ...) {
    if (!warner.function)
        return;
    char text[TRACK_MESSAGE_BYTES];
    const int start = warner.subject ? snprintf(text, sizeof text, "%.400s: ", warner.subject) : 0;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + start, sizeof text - (size_t)start, format, arguments);
    va_end(arguments);
    track_replace_control_characters(text);
    warner.function(warner.context, text);
}
