/* Uploads the next frame on one queue while another works on the last, with two events that are reused. */
#include "brighten.kernel.c"

#include <stdio.h>
#include <weft/memory.h>
#include <weft/weft.h>

enum { FRAMES = 8, PIXELS = 1 << 14, FRAME_BYTES = PIXELS * sizeof(float) };

typedef struct pipeline {
    weft_device *device;
    weft_queue *uploads, *work;
    weft_event *vacated[2]; /* the frame in this buffer has been sent back */
    weft_stopwatch *stopwatch;
    void *buffers[2], *frames;
} pipeline;

static weft_status set_up(pipeline *p) {
    WEFT_TRY(weft_device_open("auto", &p->device));
    WEFT_TRY(weft_queue_create(p->device, NULL, &p->uploads));
    WEFT_TRY(weft_queue_create(p->device, NULL, &p->work));
    WEFT_TRY(weft_stopwatch_create(p->work, &p->stopwatch));
    for (int i = 0; i < 2; i++) {
        WEFT_TRY(weft_event_create(p->device, NULL, &p->vacated[i]));
        WEFT_TRY(weft_allocate(p->uploads, WEFT_MEMORY_DEVICE, FRAME_BYTES, &p->buffers[i]));
    }
    return weft_allocate(p->work, WEFT_MEMORY_PINNED, FRAMES * FRAME_BYTES, &p->frames);
}

static weft_status queue_frame(pipeline *p, float *frame, int buffer) {
    /* The first time round the event has never been recorded, and so is complete. */
    WEFT_TRY(weft_queue_wait_event(p->uploads, p->vacated[buffer]));
    WEFT_TRY(weft_copy(p->uploads, p->buffers[buffer], frame, FRAME_BYTES));

    WEFT_TRY(weft_queue_follow(p->work, p->uploads));
    WEFT_TRY(
        WEFT_LAUNCH(p->work, brighten, weft_cover(PIXELS), .pixels = p->buffers[buffer], .count = PIXELS));
    WEFT_TRY(weft_copy(p->work, frame, p->buffers[buffer], FRAME_BYTES));
    return weft_event_record(p->work, p->vacated[buffer]);
}

static weft_status run(pipeline *p, int *wrong_pixels) {
    float *pixels = p->frames;
    for (int i = 0; i < FRAMES * PIXELS; i++)
        pixels[i] = (float)i;

    weft_stopwatch_reading time;
    WEFT_TRY(weft_stopwatch_start(p->stopwatch));
    for (int frame = 0; frame < FRAMES; frame++)
        WEFT_TRY(queue_frame(p, pixels + frame * PIXELS, frame % 2));
    WEFT_TRY(weft_stopwatch_stop(p->stopwatch));
    WEFT_TRY(weft_stopwatch_read(p->stopwatch, &time));

    for (int i = 0; i < FRAMES * PIXELS; i++)
        *wrong_pixels += pixels[i] != (float)(2 * i + 1);
    printf("%d frames on %s in %.0f us, %.0f us of it in kernels; %d pixels wrong\n", FRAMES,
           weft_device_name(p->device), time.span_seconds * 1e6, time.kernel_seconds * 1e6, *wrong_pixels);
    return WEFT_OK;
}

static void tear_down(pipeline *p) {
    for (int i = 0; i < 2; i++) {
        weft_event_destroy(p->vacated[i]);
        weft_free(p->work, p->buffers[i]);
    }
    weft_free(p->work, p->frames);
    weft_stopwatch_destroy(p->stopwatch);
    weft_queue_destroy(p->uploads);
    weft_queue_destroy(p->work);
    weft_device_close(p->device);
}

int main(void) {
    pipeline p = {0};
    int wrong_pixels = 0;
    weft_status status = set_up(&p);
    if (status == WEFT_OK)
        status = run(&p, &wrong_pixels);
    if (status != WEFT_OK)
        fprintf(stderr, "%s\n", weft_error_message());
    tear_down(&p);
    return status != WEFT_OK || wrong_pixels != 0;
}
