#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* No struct of options is near this size; a larger figure is an uninitialised one. */
enum { MAX_OPTIONS_BYTES = 4096 };

static _Thread_local char message[WEFT_MESSAGE_BYTES];

const char *weft_error_message(void) {
    return message;
}

/* The text is formatted apart, because the arguments may include the message itself. */
__attribute__((format(printf, 1, 0))) static void set_message(const char *format, va_list arguments) {
    char text[WEFT_MESSAGE_BYTES] = "";
    vsnprintf(text, sizeof text, format, arguments);
    memcpy(message, text, strlen(text) + 1);
}

void weft_error_set(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_message(format, arguments);
    va_end(arguments);
}

weft_status weft_error_report(weft_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (format)
        set_message(format, arguments);
    else
        message[0] = '\0';
    va_end(arguments);
    return status;
}

const char *weft_status_name(weft_status status) {
    static const char *const names[] = {
        [WEFT_OK] = "WEFT_OK",
        [WEFT_ERROR_ARGUMENT] = "WEFT_ERROR_ARGUMENT",
        [WEFT_ERROR_RANGE] = "WEFT_ERROR_RANGE",
        [WEFT_ERROR_MEMORY] = "WEFT_ERROR_MEMORY",
        [WEFT_ERROR_UNAVAILABLE] = "WEFT_ERROR_UNAVAILABLE",
        [WEFT_ERROR_STATE] = "WEFT_ERROR_STATE",
        [WEFT_ERROR_DEVICE] = "WEFT_ERROR_DEVICE",
        [WEFT_ERROR_TIMEOUT] = "WEFT_ERROR_TIMEOUT",
        [WEFT_ERROR_OVERFLOW] = "WEFT_ERROR_OVERFLOW",
        [WEFT_ERROR_SYSTEM] = "WEFT_ERROR_SYSTEM",
        [WEFT_ERROR_COMPILE] = "WEFT_ERROR_COMPILE",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}

static weft_status read_size(const void *given, size_t *bytes) {
    memcpy(bytes, given, sizeof *bytes);
    if (*bytes < sizeof(size_t) || *bytes > MAX_OPTIONS_BYTES)
        return weft_fail(WEFT_ERROR_ARGUMENT, "a struct gives its size as %zu: set .size to its sizeof",
                         *bytes);
    return WEFT_OK;
}

weft_status weft_options_read(void *full, size_t full_bytes, const void *given) {
    memset(full, 0, full_bytes);
    if (!given)
        return WEFT_OK;
    size_t bytes = 0;
    WEFT_TRY(read_size(given, &bytes));
    for (size_t i = full_bytes; i < bytes; i++)
        if (((const unsigned char *)given)[i])
            return weft_fail(
                WEFT_ERROR_UNAVAILABLE,
                "options of %zu bytes set something past the %zu that this version of Weft knows", bytes,
                full_bytes);
    memcpy(full, given, bytes < full_bytes ? bytes : full_bytes);
    return WEFT_OK;
}

weft_status weft_options_write(void *given, const void *full, size_t full_bytes) {
    size_t bytes = 0;
    WEFT_TRY(read_size(given, &bytes));
    memset(given, 0, bytes);
    memcpy(given, full, bytes < full_bytes ? bytes : full_bytes);
    memcpy(given, &bytes, sizeof bytes);
    return WEFT_OK;
}
