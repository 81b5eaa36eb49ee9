/* Finds seeds with libweft-track, in two events that are in flight at once. Each has a few particles. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/track.h>

enum { EVENTS = 2 };

static void check(weft_status status) {
    if (status == WEFT_OK)
        return;
    fprintf(stderr, "%s\n", weft_error_message());
    exit(EXIT_FAILURE);
}

/* Where particles of 2 GeV cross three cylinders, in a field of 2 T. */
static void add_hits(weft_table *hits, int particles) {
    for (int hit = 0; hit < 3 * particles; hit++) {
        const int particle = hit / 3;
        const float radius = 32.0F + 42.0F * (float)(hit % 3), phi = (float)particle - radius / 6671;
        const weft_track_hits_row row = {(uint64_t)hit, 0, radius * cosf(phi), radius * sinf(phi), radius};
        check(weft_track_hits_append(hits, &row));
    }
}

int main(void) {
    weft_device *device = NULL;
    weft_tracker *tracker = NULL;
    weft_track_stream *streams[EVENTS];
    weft_table *hits[EVENTS];
    check(weft_device_open("auto", &device));
    check(weft_tracker_open(device, NULL, NULL, NULL, &tracker)); /* bare positions, and default settings */
    for (int i = 0; i < EVENTS; i++) {
        check(weft_track_stream_create(tracker, &streams[i]));
        check(weft_tracker_create_table(tracker, &weft_track_hits_schema, 0, &hits[i]));
        add_hits(hits[i], 2 + i);
        const weft_track_event event = {.size = sizeof event, .hits = hits[i]};
        check(weft_track_stream_submit(streams[i], &event));
    }
    uint64_t found = 0;
    for (int i = 0; i < EVENTS; i++) {
        weft_track_result *result = NULL;
        check(weft_track_stream_take(streams[i], &result));
        const weft_track_seeds_view seeds =
            weft_track_seeds_view_of(weft_track_result_table(result, "seeds"));
        for (uint64_t row = 0; row < weft_rows(seeds); row++, found++)
            printf("event %d: pT %.2f GeV\n", i, sinf(weft_at(seeds, theta, row)) / weft_at(seeds, qop, row));
        weft_track_result_destroy(result);
        weft_track_stream_destroy(streams[i]);
        weft_table_destroy(NULL, hits[i]);
    }
    weft_tracker_close(tracker);
    weft_device_close(device);
    return found == 5 ? EXIT_SUCCESS : EXIT_FAILURE;
}
