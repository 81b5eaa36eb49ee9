/* The search for tracks, on events whose answers are known. */
#include "toy_event.h"

static void run_default(toy_event *event) {
    toy_open(event, test_device, "preset", "default");
    assert_ok(toy_run(event));
}

TEST(no_hits_and_noise_alone_give_no_track) {
    toy_event *event = toy_begin();
    run_default(event);
    assert_int_equal(event->track_count, 0);
    toy_add_noise(event, 400);
    assert_ok(toy_run(event));
    assert_int_equal(event->track_count, 0);
    toy_end(event);
}

TEST(one_track_gets_all_its_hits) {
    toy_event *event = toy_begin();
    const toy_hits hits = toy_add(event, (toy_particle){1, 0.3, 0.4, 1, .z = 12});
    run_default(event);
    assert_int_equal(hits.count, 9);
    assert_int_equal(event->track_count, 1);
    assert_true(toy_is_found(event, hits));
    toy_end(event);
}

static void find_in_all_directions(double field, double beam_x, const char *beam_text) {
    enum { COUNT = 60 };
    toy_event *event = toy_begin();
    event->field = field;
    toy_hits hits[COUNT];
    for (int i = 0; i < COUNT; i++) {
        /* Every fifth crosses phi = pi, where the grids wrap round. */
        const double eta = -2.9 + 5.8 * i / (COUNT - 1), charge = i % 2 ? 1 : -1,
                     pt = fabs(field) * (i % 3 ? 0.2 : 5);
        const double phi = i % 5 ? toy_random(event, -3, 3) : M_PI + charge * 0.02 * field / pt;
        hits[i] = toy_add(
            event, (toy_particle){pt, phi, sinh(eta), charge, .x = beam_x, .z = toy_random(event, -90, 90)});
    }
    toy_add_noise(event, 200);
    toy_open(event, test_device, "beam_x", beam_text);
    assert_ok(toy_run(event));
    for (int i = 0; i < COUNT; i++)
        if (!toy_is_found(event, hits[i]))
            fail_msg("particle %d is not found whole in a field of %g T", i, field);
    assert_int_equal(event->track_count, COUNT);
    toy_end(event);
}

TEST(tracks_are_found_in_all_directions) {
    find_in_all_directions(2, 0, "0");
}

TEST(they_are_found_in_a_reversed_field_and_from_a_beam_off_the_axis) {
    find_in_all_directions(-3.5, 2.5, "2.5");
}

TEST(two_nearly_equal_tracks_keep_their_own_hits) {
    toy_event *event = toy_begin();
    /* They are 0.14 mm apart on the first layer. */
    const toy_hits first = toy_add(event, (toy_particle){5, 1, 0.3, 1, .z = 5});
    const toy_hits second = toy_add(event, (toy_particle){5.1, 1.003, 0.303, 1, .z = 5});
    run_default(event);
    assert_int_equal(event->track_count, 2);
    assert_true(toy_is_found(event, first) && toy_is_found(event, second));
    toy_end(event);
}

TEST(a_looper_is_found_up_to_its_first_turning_point) {
    toy_event *event = toy_begin();
    /* Its circle is 500 mm across, so it crosses seven layers in each half of a turn. */
    toy_hits hits = toy_add(event, (toy_particle){0.15, 2, 0.1, -1, .turns = 2.5});
    run_default(event);
    assert_int_equal(hits.count, 35);
    hits.count = 7;
    assert_true(toy_is_found(event, hits));
    toy_end(event);
}

TEST(holes_and_displaced_starts_do_not_lose_a_track) {
    toy_event *event = toy_begin();
    toy_hits hits[12];
    for (int i = 0; i < 9; i++)
        hits[i] = toy_add(event, (toy_particle){0.8, 0.6 * i, 0.1 * i - 0.4, 1, .missed = 1U << i});
    hits[9] = toy_add(event, (toy_particle){0.8, 6, 0.5, -1, .missed = 3U << 5});
    hits[10] = toy_add(event, (toy_particle){1, 0.2, -0.2, -1, .x = 50, .z = 30});
    hits[11] = toy_add(event, (toy_particle){2, -1.45, 0.3, 1, .y = -150, .z = 100});
    toy_add_noise(event, 100);
    run_default(event);
    for (size_t i = 0; i < TRACK_COUNT_OF(hits); i++)
        if (!toy_is_found(event, hits[i]))
            fail_msg("particle %zu is not found whole", i);
    toy_end(event);
}

TEST(a_kinked_track_is_two_tracks_unless_they_are_joined) {
    toy_event *event = toy_begin();
    const toy_hits hits = toy_add(event, (toy_particle){1.5, 1, 0.2, 1, .kink_radius = 250, .kink = 0.06});
    run_default(event);
    assert_int_equal(event->track_count, 2);
    toy_open(event, test_device, "max_kink", "0.1");
    assert_ok(toy_run(event));
    assert_int_equal(event->track_count, 1);
    assert_true(toy_is_found(event, hits));
    toy_end(event);
}

enum { JET_PARTICLES = 80 };

static void add_jet(toy_event *event, toy_hits hits[JET_PARTICLES]) {
    for (int i = 0; i < JET_PARTICLES; i++) {
        const double pt = 1 / toy_random(event, 0.02, 0.5), phi = toy_random(event, 0.96, 1.04);
        hits[i] =
            toy_add(event, (toy_particle){pt, phi, toy_random(event, 0.46, 0.54), i % 2 ? 1 : -1, .z = -20});
    }
}

/* The jet has more seeds than a new stream has room for, so the first run also grows the tables. */
TEST(a_dense_jet_is_resolved_and_alike_in_any_order_and_on_any_device) {
    toy_event *event = toy_begin();
    toy_hits hits[JET_PARTICLES];
    add_jet(event, hits);
    run_default(event);
    int found = 0;
    for (int i = 0; i < JET_PARTICLES; i++) {
        /* On the first layer some hits are within a pixel of each other, and nothing can tell whose they are.
         */
        const uint32_t *tracks = &event->track_of_hit[hits[i].first];
        bool is_whole = tracks[1] != 0;
        for (int hit = 2; hit < hits[i].count; hit++)
            is_whole &= tracks[hit] == tracks[1];
        found += is_whole;
    }
    assert_in_range(found, JET_PARTICLES - 4, JET_PARTICLES);
    assert_in_range(event->track_count, JET_PARTICLES - 1, JET_PARTICLES);

    const uint64_t digest = event->digest;
    assert_ok(toy_run(event));
    assert_int_equal(event->digest, digest);
    weft_device *serial = test_open_or_skip("serial");
    toy_open(event, serial, "preset", "default");
    assert_ok(toy_run(event));
    assert_int_equal(event->digest, digest);
    toy_end(event);
    weft_device_close(serial);
}

TEST(a_clump_of_hits_is_refused_and_the_next_event_is_not) {
    toy_event *event = toy_begin();
    const toy_hits hits = toy_add(event, (toy_particle){1, 0.3, 0.4, 1, .z = 12});
    for (; event->hit_count < 2500; event->hit_count++) {
        event->hits[event->hit_count] = event->hits[2];
        event->hits[event->hit_count].hit_id = (uint64_t)event->hit_count;
    }
    toy_open(event, test_device, "preset", "fast");
    assert_fails(toy_run(event), WEFT_ERROR_RANGE, "more than the limit of 2048 hits at one spot");
    event->hit_count = hits.count;
    assert_ok(toy_run(event));
    assert_true(toy_is_found(event, hits));
    toy_end(event);
}

TEST(passes_find_what_they_name_and_nonsense_is_refused) {
    toy_event *event = toy_begin();
    const toy_hits hard = toy_add(event, (toy_particle){3, 1, 0.3, 1, .z = 0});
    toy_add(event, (toy_particle){0.5, 2, 0.3, 1, .z = 0});
    toy_add(event, (toy_particle){3, 3, 0.3, 1, .z = 150});
    toy_open(event, test_device, "passes", "layers:3-4-2,min_pt:1,max_z0:100");
    assert_ok(toy_run(event));
    assert_int_equal(event->track_count, 1);
    assert_true(toy_is_found(event, hard));

    weft_track_settings *settings = NULL;
    assert_ok(weft_track_settings_create(&settings));
    assert_refused(weft_track_settings_set(settings, "passes", "layers:2-4-3"), "INNER-OUTER-THIRD");
    assert_refused(weft_track_settings_set(settings, "passes", "min_pt:1+pt:2"), "not 'pt:2'");
    assert_refused(weft_track_settings_set(settings, "passes", "min_pt:0"), "min_pt");
    assert_ok(weft_track_settings_set(settings, "to", "tracks"));
    assert_ok(weft_track_settings_set(settings, "passes", "layers:20-21-22"));
    weft_tracker *tracker = NULL;
    assert_refused(weft_tracker_open(test_device, event->detector, settings, NULL, &tracker),
                   "crosses enough");
    weft_track_settings_destroy(settings);
    toy_end(event);
}

TEST_MAIN(cmocka_unit_test(no_hits_and_noise_alone_give_no_track),
          cmocka_unit_test(one_track_gets_all_its_hits), cmocka_unit_test(tracks_are_found_in_all_directions),
          cmocka_unit_test(they_are_found_in_a_reversed_field_and_from_a_beam_off_the_axis),
          cmocka_unit_test(two_nearly_equal_tracks_keep_their_own_hits),
          cmocka_unit_test(a_looper_is_found_up_to_its_first_turning_point),
          cmocka_unit_test(holes_and_displaced_starts_do_not_lose_a_track),
          cmocka_unit_test(a_kinked_track_is_two_tracks_unless_they_are_joined),
          cmocka_unit_test(a_dense_jet_is_resolved_and_alike_in_any_order_and_on_any_device),
          cmocka_unit_test(a_clump_of_hits_is_refused_and_the_next_event_is_not),
          cmocka_unit_test(passes_find_what_they_name_and_nonsense_is_refused))
