/* Reporting failures, and checks that many functions share. */
#ifndef WEFT_CORE_ERROR_H
#define WEFT_CORE_ERROR_H

#include <stddef.h>
#include <weft/status.h>

enum { WEFT_MESSAGE_BYTES = 1024 };

/* Sets the calling thread's message. The arguments may include weft_error_message(). */
void weft_error_set(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* Sets the message and gives `status`. A macro, so that compilers see which status comes back. */
#define weft_fail(status, ...) weft_error_pass((weft_error_set(__VA_ARGS__), (status)))

static inline weft_status weft_error_pass(weft_status status) {
    return status;
}

/* Returns from a public function with an error that names it and the parameter, if `pointer` is NULL. */
#define WEFT_REQUIRE(pointer)                                                            \
    do {                                                                                 \
        if (!(pointer))                                                                  \
            return weft_fail(WEFT_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer); \
    } while (0)

/*
 * Copies a struct that leads with its size into `full`. What a NULL or shorter one lacks is zero. A longer
 * one is refused if it sets anything that this version does not know.
 */
weft_status weft_options_read(void *full, size_t full_bytes, const void *given);

/* The other way: fills in as much of `given` as its size says it has. */
weft_status weft_options_write(void *given, const void *full, size_t full_bytes);

#endif
