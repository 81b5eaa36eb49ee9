/* A small tool, which prints each kernel's time on the device and counts the threads that run kernels. */
#include "ramp.kernel.c"

#include <stdatomic.h>
#include <stdio.h>
#include <weft/weft.h>

/* Hooks run on many threads at once. */
static atomic_int threads, kernels;

static void count_thread(void *context) {
    (void)context;
    threads++;
}

/* Anything but 0 asks for the activity to be timed. */
static uint64_t choose(void *context, const weft_activity *activity) {
    (void)context;
    return activity->kind == WEFT_ACTIVITY_KERNEL;
}

static void print_time(void *context, const weft_activity *kernel, uint64_t token, uint64_t start,
                       uint64_t stop) {
    (void)token;
    fprintf(context, "%s took %.1f us on %s\n", kernel->name, (double)(stop - start) / 1e3, kernel->device);
    kernels++;
}

int main(void) {
    enum { COUNT = 100000 };
    /* A library would return this from weft_tool_start, and be named in $WEFT_TOOLS. */
    const weft_tool tool = {.size = sizeof tool,
                            .version = WEFT_TOOL_VERSION,
                            .context = stdout,
                            .thread_start = count_thread,
                            .begin = choose,
                            .timed = print_time};
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    void *values = NULL;
    bool failed = weft_tool_register(&tool, NULL) || weft_device_open("auto", &device) ||
                  weft_queue_create(device, NULL, &queue) ||
                  weft_allocate(queue, WEFT_MEMORY_DEVICE, COUNT * sizeof(uint32_t), &values);
    for (uint32_t count = COUNT / 100; !failed && count <= COUNT; count *= 10)
        failed = WEFT_LAUNCH(queue, ramp, weft_cover(count), .values = values, .count = count);
    failed = failed || weft_free(queue, values) || weft_queue_wait(queue);
    if (failed)
        fprintf(stderr, "%s\n", weft_error_message());
    else
        printf("%d kernels ran, with the help of %d host threads\n", kernels, threads);
    weft_queue_destroy(queue);
    weft_device_close(device);
    return failed || kernels != 3;
}
