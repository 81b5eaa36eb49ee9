#include "squares.kernel.c"

#include <stdio.h>
#include <weft/weft.h>

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    float *on_device = NULL, results[100] = {0};
    bool failed = weft_device_open("auto", &device) || weft_queue_create(device, NULL, &queue) ||
                  WEFT_ALLOCATE(queue, WEFT_MEMORY_DEVICE, &on_device, 100) ||
                  WEFT_LAUNCH(queue, squares, weft_cover(100), .results = on_device, .count = 100) ||
                  WEFT_DOWNLOAD(queue, results, on_device, 100);
    if (failed)
        fprintf(stderr, "%s\n", weft_error_message());
    else
        printf("99 squared is %g on %s\n", results[99], weft_device_name(device));
    weft_free(queue, on_device);
    weft_queue_destroy(queue);
    weft_device_close(device);
    return failed || results[99] != 9801;
}
