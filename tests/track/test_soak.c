#include "support.h"

#include "apps/track/commands/workload.h"

TEST(sixteen_streams_give_the_first_result_every_time_in_flat_memory) {
    simulate_small_events("in", "2");
    const char *output = run_track(0, "bench", "in", "--device", test_device_name, "--streams", "16",
                                   "--soak", "--events", "300", "--json", "soak.json");
    assert_contains(output, "soak: 300 events");
    assert_true(number_after(scratch_read("soak.json"), "\"device_growth_bytes\":") == 0);
}

static bool repeats(const track_waiting_event *event, track_stream *stream, bool compares_all) {
    assert_ok(track_stream_submit(stream, event->inputs[0], compares_all));
    return track_workload_finish(event, stream, compares_all);
}

TEST(a_result_that_differs_from_the_first_is_noticed) {
    simulate_small_events("in", "1");
    track_options options;
    assert_succeeds(track_options_parse(&options, TRACK_BENCH, 2, (char *[]){"in", "--soak"}));
    options.device = test_device_name;
    track_session session = {.options = &options};
    track_workload workload = {0};
    track_stream *stream = NULL;
    assert_succeeds(track_session_open(&session) && track_session_open_devices(&session) &&
                    track_workload_load(&workload, &session));
    assert_ok(track_stream_create(session.devices.list[0].engine, &stream));
    track_waiting_event *event = workload.events;
    assert_succeeds(repeats(event, stream, true));
    event->first.seeds[event->first.seed_count - 1].var_qop *= 1.0000001F;
    assert_refused(repeats(event, stream, true), "differ from those it gave at first");
    event->first.seed_count--;
    assert_refused(repeats(event, stream, false), "seeds at first, and now");
    track_stream_destroy(stream);
    track_workload_free(&workload);
    track_session_close(&session);
    track_options_free(&options);
}

TEST_MAIN(scratch_test(sixteen_streams_give_the_first_result_every_time_in_flat_memory),
          scratch_test(a_result_that_differs_from_the_first_is_noticed))
