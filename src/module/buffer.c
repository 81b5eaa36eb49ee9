#include "module/buffer.h"

#include "core/heap.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The limit stops the reading of a file that has no end, such as /dev/zero. */
enum { READ_BYTES = 1 << 14, MOST_FILE_BYTES = 1 << 28 };

static bool reserve(weft_buffer *buffer, size_t more) {
    const size_t needed = buffer->length + more + 1;
    if (!buffer->has_failed && needed > buffer->capacity) {
        char *grown = weft_heap_resize(buffer->bytes, 2 * needed, 1);
        buffer->has_failed = !grown;
        if (grown) {
            buffer->bytes = grown;
            buffer->capacity = 2 * needed;
        }
    }
    return !buffer->has_failed;
}

void weft_buffer_add(weft_buffer *buffer, const void *bytes, size_t length) {
    if (!reserve(buffer, length))
        return;
    if (length)
        memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    buffer->bytes[buffer->length] = 0;
}

void weft_buffer_print(weft_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!reserve(buffer, length))
        return;
    va_start(arguments, format);
    (void)vsnprintf(buffer->bytes + buffer->length, length + 1, format, arguments);
    va_end(arguments);
    buffer->length += length;
}

void weft_buffer_add_word(weft_buffer *buffer, const char *prefix, const char *rest) {
    weft_buffer_add(buffer, prefix, strlen(prefix));
    weft_buffer_add(buffer, rest, strlen(rest) + 1);
}

void weft_buffer_add_words(weft_buffer *buffer, const char *const *words) {
    for (; *words; words++)
        weft_buffer_add_word(buffer, "", *words);
}

const char *weft_buffer_next_word(const weft_buffer *buffer, const char *word) {
    const size_t next = word ? (size_t)(word - buffer->bytes) + strlen(word) + 1 : 0;
    return next < buffer->length ? buffer->bytes + next : NULL;
}

bool weft_buffer_read(weft_buffer *buffer, int file) {
    char piece[READ_BYTES];
    for (size_t total = 0; total <= MOST_FILE_BYTES;) {
        const ssize_t length = read(file, piece, sizeof piece);
        if (length < 0 && errno == EINTR)
            continue;
        if (length <= 0)
            return length == 0;
        weft_buffer_add(buffer, piece, (size_t)length);
        total += (size_t)length;
    }
    errno = EFBIG;
    return false;
}

bool weft_buffer_read_path(weft_buffer *buffer, const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool is_read = weft_buffer_read(buffer, file);
    const int reason = errno;
    close(file);
    errno = reason;
    return is_read;
}

const char *weft_buffer_text(const weft_buffer *buffer) {
    return buffer->bytes ? buffer->bytes : "";
}

weft_status weft_buffer_status(const weft_buffer *buffer) {
    return buffer->has_failed ? weft_fail(WEFT_ERROR_MEMORY, "out of memory while making a module") : WEFT_OK;
}

void weft_buffer_free(weft_buffer *buffer) {
    weft_heap_free(buffer->bytes);
    *buffer = (weft_buffer){0};
}

bool weft_write_whole(int file, const char *bytes, size_t length) {
    while (length > 0) {
        const ssize_t written = write(file, bytes, length);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
        }
    }
    return true;
}
