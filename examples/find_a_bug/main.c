/*
 * A mistake that one device hides and `check` reports:
 *
 *     WEFT_DEVICE=serial find_a_bug --mistake     the right answer, by luck
 *     WEFT_DEVICE=check find_a_bug --mistake      the file and line
 */
#include "find_a_bug.kernel.c"

#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

enum { COUNT = 10000 };

static weft_status count(weft_queue *queue, bool make_mistake, bool *is_right) {
    static uint32_t total;
    void *on_device = NULL;
    WEFT_TRY(weft_allocate(queue, WEFT_MEMORY_DEVICE, sizeof total, &on_device));
    WEFT_TRY(weft_fill(queue, on_device, 0, sizeof total));
    if (make_mistake)
        WEFT_TRY(
            WEFT_LAUNCH(queue, count_odd_wrongly, weft_cover(COUNT), .total = on_device, .count = COUNT));
    else
        WEFT_TRY(WEFT_LAUNCH(queue, count_odd, weft_cover(COUNT), .total = on_device, .count = COUNT));
    WEFT_TRY(weft_copy(queue, &total, on_device, sizeof total));
    WEFT_TRY(weft_free(queue, on_device));
    WEFT_TRY(weft_queue_wait(queue));
    printf("%u of %d numbers are odd\n", total, COUNT);
    *is_right = total == COUNT / 2;
    return WEFT_OK;
}

int main(int argc, char **argv) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    bool is_right = false;
    const bool make_mistake = argc > 1 && strcmp(argv[1], "--mistake") == 0;
    weft_status status = weft_device_open("auto", &device);
    if (status == WEFT_OK)
        status = weft_queue_create(device, NULL, &queue);
    if (status == WEFT_OK)
        status = count(queue, make_mistake, &is_right);
    if (status != WEFT_OK)
        (void)fprintf(stderr, "%s\n", weft_error_message());
    weft_queue_destroy(queue);
    weft_device_close(device);
    return status == WEFT_OK && is_right ? 0 : 1;
}
