#include "support.h"

#include "apps/track/commands/workload.h"

#ifdef SANITIZED
#define SOAK_EVENTS "300"
#define TRACK_EVENTS "20"
#else
#define SOAK_EVENTS "2000"
#define TRACK_EVENTS "300"
#endif

static void assert_memory_stayed_flat(const char *output, const char *line) {
    assert_contains(output, line);
    assert_true(number_after(scratch_read("soak.json"), "\"device_growth_bytes\":") == 0);
#ifndef SANITIZED /* a sanitizer holds freed memory back */
    /* Each result takes some 50 kB, so losing them would show many times over. */
    assert_true(number_after(scratch_read("soak.json"), "\"host_growth_bytes\":") < 4 << 20);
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

TEST(a_result_that_differs_from_the_first_is_noticed) {
    simulate_small_events("in", "1");
    track_options options;
    assert_true(track_options_parse(&options, TRACK_BENCH, 3, (char *[]){"bench", "in", "--soak"}));
    options.device = test_device_name;
    track_session session = {.options = &options};
    track_workload workload = {0};
    weft_track_stream *stream = NULL;
    assert_succeeds(status_of(track_session_open(&session) && track_session_open_devices(&session) &&
                              track_workload_load(&workload, &session)));
    assert_ok(weft_track_stream_create(session.devices.list[0].tracker, &stream));
    track_waiting_event *event = workload.events;
    assert_succeeds(repeat(event, stream));
    const weft_track_seeds_view seeds =
        weft_track_seeds_view_of(weft_track_result_table(event->first, "seeds"));
    weft_at(seeds, var_qop, weft_rows(seeds) - 1) *= 1.0000001F;
    assert_refused(repeat(event, stream), "seeds differ from those it gave at first");
    event->counts[0]--;
    assert_refused(repeat(event, stream), "seeds at first, and now");
    weft_track_stream_destroy(stream);
    track_workload_free(&workload);
    track_session_close(&session);
    track_options_free(&options);
}

TEST_MAIN(scratch_test(so_do_tracks_from_unsorted_cells),
          scratch_test(sixteen_streams_give_the_first_result_every_time_in_flat_memory),
          scratch_test(a_result_that_differs_from_the_first_is_noticed))
