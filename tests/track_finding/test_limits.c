/* Events that are too crowded to search. Each is refused by the name of its limit, and harms no other. */
#include "toy_event.h"

#include <stdio.h>

/* Leaves a particle in the event, to be found after the refusal. */
static toy_event *begin_with_particle(toy_hits *hits) {
    toy_event *event = toy_begin();
    *hits = toy_add(event, (toy_particle){1, 3, 0.4, 1, .z = 12});
    return event;
}

/* Sixteen copies of a pass in one round multiply the work, and so let the event be small. */
static void open_with_copies_of(toy_event *event, const char *pass) {
    char passes[1024];
    size_t length = 0;
    for (int copy = 0; copy < 16; copy++)
        length += (size_t)snprintf(passes + length, sizeof passes - length, "%s%s", copy ? "+" : "", pass);
    toy_open(event, test_device, "passes", passes);
}

/* Any three of these hits make a seed of the layers 2-3-4. */
static void add_spots(toy_event *event, int inner_count, int outer_count, int third_count) {
    toy_add_patch(event, 1, inner_count, 0, 0);
    toy_add_patch(event, 2, outer_count, 0, 0);
    toy_add_patch(event, 3, third_count, 0, 0);
}

static void assert_only_the_crowd_is_refused(toy_event *event, toy_hits hits, const char *message) {
    assert_fails(toy_run(event), WEFT_ERROR_RANGE, message);
    event->hit_count = hits.count;
    assert_ok(toy_run(event));
    assert_true(toy_is_found(event, hits));
    toy_end(event);
}

TEST(too_many_pairs_are_refused_before_the_search) {
    toy_hits hits;
    toy_event *event = begin_with_particle(&hits);
    toy_add_patch(event, 1, 10000, 0.03, 32);
    toy_add_patch(event, 2, 10000, 0.03, 32);
    open_with_copies_of(event, "layers:2-3-4");
    assert_only_the_crowd_is_refused(event, hits, "more than the limit of 1250000000 pairs of hits");
}

TEST(too_many_combinations_are_refused) {
    if (!test_device_is("cuda"))
        skip_test("a CPU takes several seconds to reach this limit");
    toy_hits hits;
    toy_event *event = begin_with_particle(&hits);
    add_spots(event, 250, 250, 2000);
    open_with_copies_of(event, "layers:2-3-4");
    assert_only_the_crowd_is_refused(event, hits, "more than the limit of 1073741824 combinations");
}

TEST(too_many_seeds_are_refused) {
    toy_hits hits;
    toy_event *event = begin_with_particle(&hits);
    add_spots(event, 2000, 2000, 2);
    open_with_copies_of(event, "layers:2-3-4,min_seed_odds:-20");
    assert_only_the_crowd_is_refused(event, hits, "more than the limit of 8388608 seeds");
}

/* Three hits are too few for a track of these odds, so they stay free and every seed is retried. */
TEST(too_many_candidates_are_refused) {
    toy_hits hits;
    toy_event *event = begin_with_particle(&hits);
    add_spots(event, 270, 270, 2);
    open_with_copies_of(event, "min_seed_odds:-20,min_retry_odds:-20,min_track_odds:40");
    assert_only_the_crowd_is_refused(event, hits, "more than the limit of 2097152 candidates");
}

TEST_MAIN(cmocka_unit_test(too_many_pairs_are_refused_before_the_search),
          cmocka_unit_test(too_many_combinations_are_refused), cmocka_unit_test(too_many_seeds_are_refused),
          cmocka_unit_test(too_many_candidates_are_refused))
