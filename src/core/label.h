/* The names that users give to queues, events, graphs and blocks. */
#ifndef WEFT_CORE_LABEL_H
#define WEFT_CORE_LABEL_H

#include <weft/device.h>

/* Copies a label, or if that is NULL makes one of `noun` and `number`. */
void weft_label_set(char label[WEFT_LABEL_BYTES], const char *given, const char *noun, uint64_t number);

#endif
