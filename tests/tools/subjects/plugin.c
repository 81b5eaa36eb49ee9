/* A plug-in that holds the static library, and launches one kernel. */
#include "../count.h"

#include <weft/weft.h>

__attribute__((visibility("default"))) bool launch_once(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    uint32_t total = 0;
    const bool has_run = weft_device_open("serial", &device) == WEFT_OK &&
                         weft_queue_create(device, NULL, &queue) == WEFT_OK &&
                         WEFT_LAUNCH(queue, count_blocks, weft_blocks(1), .total = (void *)&total) == WEFT_OK;
    weft_queue_destroy(queue);
    weft_device_close(device);
    return has_run;
}
