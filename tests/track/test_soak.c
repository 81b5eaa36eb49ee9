#include "support.h"

#include "apps/track/commands/workload.h"

#include <string.h>

#ifdef SANITIZED
#define SOAK_EVENTS "300"
#define TRACK_EVENTS "20"
#else
#define SOAK_EVENTS "2000"
#define TRACK_EVENTS "300"
#endif

static void assert_memory_stayed_flat(const char *output, const char *line) {
    assert_contains(output, line);
    const char *report = scratch_read("soak.json");
    assert_true(number_after(report, "\"device_growth_bytes\":") == 0);
#ifndef SANITIZED /* a sanitizer holds freed memory back */
    /* A queue of `threads` has a ring of 256 KiB, whose pages become resident during its first lap. */
    const double ring_bytes = strcmp(test_device_name, "threads") == 0 ? 256 << 10 : 0;
    const double growth =
        number_after(report, "\"host_growth_bytes\":") - ring_bytes * number_after(report, "\"streams\":");
    /* Each result takes some 50 kB, so losing them would show many times over. */
    assert_true(growth < 4 << 20);
#endif
}

#define SOAK "bench", "in", "--device", test_device_name, "--soak", "--json", "soak.json"

TEST(sixteen_streams_give_the_first_result_every_time_in_flat_memory) {
    simulate_small_events("in", "2");
    assert_memory_stayed_flat(run_track(0, SOAK, "--streams", "16", "--events", SOAK_EVENTS),
                              "soak: " SOAK_EVENTS " events");
}

TEST(so_do_tracks_from_unsorted_cells) {
    simulate_small_events("in", "2");
    assert_memory_stayed_flat(
        run_track(0, SOAK, "--to", "tracks", "--unsorted", "--streams", "3", "--events", TRACK_EVENTS),
        "soak: " TRACK_EVENTS " events");
}

static weft_status repeat(const track_waiting_event *event, weft_track_stream *stream) {
    return status_of(track_workload_submit(event, 0, stream) && track_workload_finish(event, stream));
}

/* One event of `bench`, and a stream that has run it once. */
typedef struct scene {
    track_options options;
    track_session session;
    track_workload workload;
    weft_track_stream *stream;
} scene;

static void begin_scene(scene *scene, bool is_soak) {
    simulate_small_events("in", "1");
    static char *words[] = {"bench", "in", "--soak"};
    assert_true(track_options_parse(&scene->options, TRACK_BENCH, is_soak ? 3 : 2, words));
    scene->options.device = test_device_name;
    track_session *session = &scene->session;
    session->options = &scene->options;
    assert_succeeds(status_of(track_session_open(session) && track_session_open_devices(session) &&
                              track_workload_load(&scene->workload, session)));
    assert_ok(weft_track_stream_create(session->devices.list[0].tracker, &scene->stream));
    assert_succeeds(repeat(scene->workload.events, scene->stream));
}

static void end_scene(scene *scene) {
    weft_track_stream_destroy(scene->stream);
    track_workload_free(&scene->workload);
    track_session_close(&scene->session);
    track_options_free(&scene->options);
}

TEST(a_result_that_differs_from_the_first_is_noticed) {
    scene scene = {0};
    begin_scene(&scene, true);
    track_waiting_event *event = scene.workload.events;
    const weft_track_seeds_view seeds =
        weft_track_seeds_view_of(weft_track_result_table(event->first, "seeds"));
    weft_at(seeds, var_qop, weft_rows(seeds) - 1) *= 1.0000001F;
    assert_refused(repeat(event, scene.stream), "seeds differ from those it gave at first");
    event->counts[0]--;
    assert_refused(repeat(event, scene.stream), "seeds at first, and now");
    end_scene(&scene);
}

/* The linker's --wrap sends the tracker's launches through here. */
weft_status launch_graph(weft_queue *queue, weft_graph *graph) __asm__("__real_weft_graph_launch");
weft_status launch_or_skip(weft_queue *queue, weft_graph *graph) __asm__("__wrap_weft_graph_launch");

static bool skips_launches;

weft_status launch_or_skip(weft_queue *queue, weft_graph *graph) {
    return skips_launches ? WEFT_OK : launch_graph(queue, graph);
}

/* The stream's last run has left the right count in its tables. */
TEST(a_launch_that_is_left_out_is_noticed) {
    scene scene = {0};
    begin_scene(&scene, false);
    skips_launches = true;
    const weft_status status = repeat(scene.workload.events, scene.stream);
    skips_launches = false;
    assert_refused(status, "seeds at first, and now 0");
    end_scene(&scene);
}

TEST_MAIN(scratch_test(so_do_tracks_from_unsorted_cells),
          scratch_test(sixteen_streams_give_the_first_result_every_time_in_flat_memory),
          scratch_test(a_result_that_differs_from_the_first_is_noticed),
          scratch_test(a_launch_that_is_left_out_is_noticed))
