/* A histogram in two steps, each with the narrowest scope that is correct. */
#include "histogram.kernel.c"

#include <stdio.h>
#include <weft/weft.h>

enum { SIZE = 100000 };

typedef struct data {
    uint32_t counts[BINS];
    uint8_t bytes[SIZE];
} data;

static weft_status count(weft_queue *queue, bool *is_right) {
    static data on_host;
    uint32_t expected[BINS] = {0};
    for (uint32_t i = 0; i < SIZE; i++) {
        on_host.bytes[i] = (uint8_t)(i * i / 7);
        expected[on_host.bytes[i] % BINS]++;
    }

    data *on_device = NULL;
    WEFT_TRY(WEFT_UPLOAD(queue, &on_device, &on_host, 1));
    WEFT_TRY(WEFT_LAUNCH(queue, count_bytes, weft_cover(SIZE), .counts = on_device->counts,
                         .bytes = on_device->bytes, .size = SIZE));
    WEFT_TRY(WEFT_DOWNLOAD(queue, on_host.counts, on_device->counts, BINS));
    WEFT_TRY(weft_free(queue, on_device));

    *is_right = true;
    for (int bin = 0; bin < BINS; bin++) {
        printf("%2d %6u\n", bin, on_host.counts[bin]);
        *is_right &= on_host.counts[bin] == expected[bin];
    }
    return WEFT_OK;
}

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    bool is_right = false;
    weft_status status = weft_device_open("auto", &device);
    if (status == WEFT_OK)
        status = weft_queue_create(device, NULL, &queue);
    if (status == WEFT_OK)
        status = count(queue, &is_right);
    if (status != WEFT_OK)
        (void)fprintf(stderr, "%s\n", weft_error_message());
    weft_queue_destroy(queue);
    weft_device_close(device);
    return status == WEFT_OK && is_right ? 0 : 1;
}
