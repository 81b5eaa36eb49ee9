#include "fixture.h"
#include "track/engine/selection.h"

#include <math.h>
#include <stdlib.h>

void fixture_begin(fixture *test) {
    *test =
        (fixture){.cuts = track_default_cuts(), .detector = {test->modules, FIXTURE_MODULES}, .random = 1};
    for (uint32_t index = 0; index < FIXTURE_MODULES; index++) {
        test->modules[index] = (track_module){.volume_id = 8,
                                              .layer_id = 2 * index + 2,
                                              .module_id = 1,
                                              .centre = {32 + 42.0 * index, 1, 5},
                                              .u_axis = {0.1, sqrt(0.99), 0},
                                              .v_axis = {0, 0, 1},
                                              .half_thickness = 0.15,
                                              .half_u = 8.4,
                                              .half_v = 36,
                                              .pitch_u = 0.05,
                                              .pitch_v = 0.05625,
                                              .drift_angle = 0.12};
    }
    test->event.cell_keys = oracle_allocate(FIXTURE_ROWS, sizeof(uint64_t));
    test->event.cell_values = oracle_allocate(FIXTURE_ROWS, sizeof(float));
    test->event.hits = oracle_allocate(FIXTURE_ROWS, sizeof(track_hit));
}

void fixture_end(fixture *test) {
    track_stream_destroy(test->stream);
    track_input_destroy(test->input);
    track_engine_destroy(test->engine);
    free(test->event.cell_keys);
    free(test->event.cell_values);
    free(test->event.hits);
}

double fixture_random(fixture *test, double low, double high) {
    test->random = test->random * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * ldexp((double)(test->random >> 11), -53);
}

void fixture_add_cell(fixture *test, uint32_t module, uint32_t ch0, uint32_t ch1) {
    assert_true(test->event.cell_count < FIXTURE_ROWS);
    test->event.from_hits = false;
    test->event.cell_keys[test->event.cell_count++] = track_cell_key(module, ch0, ch1);
}

uint32_t fixture_add_hit(fixture *test, double x, double y, double z) {
    const uint32_t id = (uint32_t)test->event.hit_count++;
    assert_true(id < FIXTURE_ROWS);
    test->event.from_hits = true;
    test->event.hits[id] = (track_hit){id, 0, (float)x, (float)y, (float)z};
    return id;
}

typedef struct particle {
    double phi, inverse_radius, z, cot_theta;
} particle;

static void add_crossing(fixture *test, particle path, double radius) {
    const double half_turn = asin(radius * path.inverse_radius / 2), phi = path.phi + half_turn;
    const double z = path.z + path.cot_theta * 2 * half_turn / path.inverse_radius;
    fixture_add_hit(test, radius * cos(phi), radius * sin(phi), z + fixture_random(test, -0.05, 0.05));
}

void fixture_add_particles(fixture *test, int count, double phi, double width) {
    static const double barrels[] = {32, 72, 116, 172}, discs[] = {600, 700, 820, 960, 1100, 1300, 1500};
    for (int k = 0; k < count; k++) {
        particle path = {.phi = phi + fixture_random(test, -width, width)};
        path.inverse_radius = fixture_random(test, 1e-5, 1e-3) * (k % 2 ? 1 : -1);
        path.z = fixture_random(test, -100, 100);
        path.cot_theta = sinh(fixture_random(test, -4.1, 4.1));
        for (int layer = 0; layer < 4; layer++) {
            if (fabs(path.z + path.cot_theta * barrels[layer]) < 490)
                add_crossing(test, path, barrels[layer] + fixture_random(test, -2, 2));
        }
        for (int disc = 0; disc < 7; disc++) {
            const double radius = (copysign(discs[disc], path.cot_theta) - path.z) / path.cot_theta;
            if (radius > 30 && radius < 210)
                add_crossing(test, path, radius);
        }
    }
}

static void merge_cells(fixture *test) {
    track_event *event = &test->event;
    qsort(event->cell_keys, event->cell_count, sizeof(uint64_t), oracle_compare_keys);
    size_t count = 0;
    for (size_t cell = 0; cell < event->cell_count; cell++) {
        if (count > 0 && event->cell_keys[cell] == event->cell_keys[count - 1])
            continue;
        event->cell_keys[count] = event->cell_keys[cell];
        event->cell_values[count++] = (float)fixture_random(test, 0.01, 1);
    }
    event->cell_count = count;
}

track_result fixture_run(fixture *test) {
    if (!test->engine) {
        assert_ok(track_engine_create(test_device, &test->detector, &test->cuts, (track_engine_options){0},
                                      &test->engine));
        assert_ok(track_input_create(test->engine, &test->input));
        assert_ok(track_stream_create(test->engine, &test->stream));
    }
    merge_cells(test);
    size_t seed_count = 0;
    track_result result = {0};
    assert_ok(track_input_set(test->input, &test->event));
    assert_ok(track_stream_submit(test->stream, test->input, true));
    assert_ok(track_stream_finish(test->stream, &seed_count));
    assert_ok(track_stream_result(test->stream, &result));
    assert_int_equal(result.seed_count, seed_count);
    return result;
}

static void expect_oracle_points(const fixture *test, const track_result *result) {
    track_result expected = {0};
    oracle_cluster(&test->detector, &test->event, &expected);
    assert_int_equal(result->point_count, expected.point_count);
    assert_memory_equal(result->cell_points, expected.cell_points, test->event.cell_count * sizeof(uint32_t));
    for (size_t row = 0; row < expected.point_count; row++) {
        const track_point ours = result->points[row], right = expected.points[row];
        assert_int_equal(ours.id, right.id);
        assert_int_equal(ours.module, right.module);
        assert_int_equal(ours.cell_count, right.cell_count);
        assert_true(fabsf(ours.u - right.u) + fabsf(ours.v - right.v) < 2e-5F);
        assert_true(fabsf(ours.x - right.x) + fabsf(ours.y - right.y) + fabsf(ours.z - right.z) < 5e-5F);
    }
    oracle_free(&expected);
}

track_result fixture_expect_oracle(fixture *test) {
    const track_result result = fixture_run(test);
    if (test->event.from_hits)
        assert_int_equal(result.point_count, test->event.hit_count);
    else
        expect_oracle_points(test, &result);

    track_result expected = result;
    oracle_search(&test->cuts, &expected);
    assert_int_equal(result.seed_count, expected.seed_count);
    for (size_t row = 0; row < expected.seed_count; row++) {
        assert_int_equal(track_compare_seeds(&result.seeds[row], &expected.seeds[row]), 0);
        assert_true(result.seeds[row].weight == expected.seeds[row].weight);
    }
    free(expected.seeds);
    return result;
}
