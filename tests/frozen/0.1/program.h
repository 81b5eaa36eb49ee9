/* The frame of each program: it defines run(), which gets a queue on the device "auto". */
#ifndef FROZEN_PROGRAM_H
#define FROZEN_PROGRAM_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == WEFT_OK)

static weft_device *device;
static weft_queue *queue;

static void run(void);

static void expect(bool holds, const char *condition, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: %s does not hold; the latest error is: %s\n", line, condition,
            weft_error_message());
    _Exit(EXIT_FAILURE);
}

static inline bool device_is(const char *backend) {
    return strncmp(weft_device_name(device), backend, strlen(backend)) == 0;
}

/* Zeroed memory that both the host and the device reach. */
static inline void *allocate_pinned(size_t bytes) {
    void *pointer = NULL;
    OK(weft_allocate(queue, WEFT_MEMORY_PINNED, bytes, &pointer));
    memset(pointer, 0, bytes);
    return pointer;
}

static inline weft_table *create_table(const weft_schema *schema, weft_memory_kind memory,
                                       uint64_t capacity) {
    weft_table *table = NULL;
    weft_table_options options = {.size = sizeof options, .memory = memory, .capacity = capacity};
    OK(weft_table_create(queue, schema, &options, &table));
    return table;
}

static weft_status open_queue(void) {
    WEFT_TRY(weft_device_open("auto", &device));
    return weft_queue_create(device, NULL, &queue);
}

int main(void) {
    OK(open_queue());
    run();
    weft_queue_destroy(queue);
    weft_device_close(device);
    return EXIT_SUCCESS;
}

#endif
