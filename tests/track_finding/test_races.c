/* The thorough preset's kernels, with a retry, an extension and a join, while every access is watched. */
#include "toy_event.h"

TEST(a_small_event_is_clean) {
    toy_event *event = toy_begin();
    const toy_hits kinked = toy_add(event, (toy_particle){1.5, 1, 0.2, 1, .kink_radius = 250, .kink = 0.06});
    for (int i = 0; i < 12; i++)
        toy_add(event, (toy_particle){1 + 0.1 * i, 3.13 + 0.002 * i, i % 2 ? 3 : 0.5, 1, .missed = 1U << i});
    toy_add_noise(event, 40);
    toy_open(event, test_device, "preset", "thorough", "passes",
             "layers:2-3-4,min_retry_odds:0+layers:1-2-3/layers:6-7-8,max_d0:100");
    assert_ok(toy_run(event));
    assert_true(toy_is_found(event, kinked));
    assert_in_range(event->track_count, 11, 13);
    toy_end(event);
}

TEST_MAIN(cmocka_unit_test(a_small_event_is_clean))
