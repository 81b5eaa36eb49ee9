/* The program of docs/tutorial.md: keeps the fast particles of a table. */
#include "particles.kernel.c"

#include <stdio.h>
#include <weft/weft.h>

enum { COUNT = 1000 };

static weft_table *on_host, *every, *fast;

static weft_status make_tables(weft_queue *queue) {
    const weft_table_options pinned = {.size = sizeof pinned, .memory = WEFT_MEMORY_PINNED};
    WEFT_TRY(weft_table_create(queue, &particles_schema, &pinned, &on_host));
    for (int i = 0; i < COUNT; i++)
        WEFT_TRY(particles_append(on_host, &(particles_row){.vx = 3.0F * i, .vy = 4.0F * i}));
    WEFT_TRY(weft_table_mirror(queue, on_host, WEFT_MEMORY_DEVICE, &every));
    const weft_table_options on_device = {.size = sizeof on_device, .capacity = COUNT};
    return weft_table_create(queue, &particles_schema, &on_device, &fast);
}

static weft_status find_fast(weft_queue *queue) {
    WEFT_TRY(WEFT_LAUNCH(queue, keep_fast, weft_cover(COUNT), .fast = particles_view_of(fast),
                         .every = particles_const_view_of(every), .least_speed = 2500));
    WEFT_TRY(weft_table_copy(queue, on_host, fast));
    return weft_queue_wait(queue);
}

static bool report(void) {
    const particles_const_view found = particles_const_view_of(on_host);
    printf("%d particles, the fastest at %g\n", (int)weft_rows(found), weft_scalar(found, top_speed));
    return weft_rows(found) == 500 && weft_scalar(found, top_speed) == 4995;
}

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    const bool failed = weft_device_open("auto", &device) || weft_queue_create(device, NULL, &queue) ||
                        make_tables(queue) || find_fast(queue);
    if (failed)
        fprintf(stderr, "%s\n", weft_error_message());
    const bool is_right = !failed && report();
    weft_table_destroy(queue, on_host);
    weft_table_destroy(queue, every);
    weft_table_destroy(queue, fast);
    weft_queue_destroy(queue);
    weft_device_close(device);
    return !is_right;
}
