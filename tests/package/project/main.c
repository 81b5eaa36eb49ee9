#include "ramp.h"

#include <stdio.h>
#include <weft/weft.h>

static weft_status print_sum(weft_queue *queue, weft_table **table) {
    weft_table_options options = {.size = sizeof options, .memory = WEFT_MEMORY_PINNED};
    WEFT_TRY(weft_table_create(queue, &steps_schema, &options, table));
    WEFT_TRY(weft_table_resize(*table, RAMP_ROWS));
    steps_view view = steps_view_of(*table);
    WEFT_TRY(WEFT_LAUNCH(queue, ramp, weft_cover(RAMP_ROWS), .steps = view, .slope = 3));
    WEFT_TRY(weft_queue_wait(queue));
    unsigned sum = 0;
    for (weft_index i = 0; i < RAMP_ROWS; i++)
        sum += weft_at(view, height, i);
    printf("sum %u on %s\n", sum, weft_device_name(weft_queue_device(queue)));
    return WEFT_OK;
}

int main(int argc, char **argv) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    weft_table *table = NULL;
    bool failed = weft_device_open(argc > 1 ? argv[1] : "auto", &device) ||
                  weft_queue_create(device, NULL, &queue) || print_sum(queue, &table);
    if (failed)
        fprintf(stderr, "%s\n", weft_error_message());
    weft_table_destroy(queue, table);
    weft_queue_destroy(queue);
    weft_device_close(device);
    return failed;
}
