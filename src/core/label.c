#include "core/label.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void weft_label_set(char label[WEFT_LABEL_BYTES], const char *given, const char *noun, uint64_t number) {
    if (!given) {
        snprintf(label, WEFT_LABEL_BYTES, "%s %" PRIu64, noun, number);
        return;
    }
    size_t length = strnlen(given, WEFT_LABEL_BYTES - 1);
    /* A label that is too long is not cut inside a UTF-8 character. */
    while (length && ((unsigned char)given[length] & 0xC0) == 0x80)
        length--;
    memcpy(label, given, length);
    label[length] = '\0';
}
