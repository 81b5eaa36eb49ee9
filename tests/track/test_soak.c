#include "support.h"

#include "apps/track/commands/workload.h"

#ifdef SANITIZED
#define SOAK_EVENTS "300"
#else
#define SOAK_EVENTS "2000"
#endif

TEST(sixteen_streams_give_the_first_result_every_time_in_flat_memory) {
    simulate_small_events("in", "2");
    const char *output = run_track(0, "bench", "in", "--device", test_device_name, "--streams", "16",
                                   "--soak", "--events", SOAK_EVENTS, "--json", "soak.json");
    assert_contains(output, "soak: " SOAK_EVENTS " events");
    assert_true(number_after(scratch_read("soak.json"), "\"device_growth_bytes\":") == 0);
#ifndef SANITIZED /* a sanitizer holds freed memory back */
    /* Each result takes some 100 kB, so losing even a twentieth of them would show. */
    assert_true(number_after(scratch_read("soak.json"), "\"host_growth_bytes\":") < 8 << 20);
#endif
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

TEST_MAIN(scratch_test(sixteen_streams_give_the_first_result_every_time_in_flat_memory),
          scratch_test(a_result_that_differs_from_the_first_is_noticed))
