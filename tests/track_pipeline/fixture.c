#include "fixture.h"

#include <math.h>
#include <stdlib.h>

void fixture_begin(fixture *test) {
    *test = (fixture){.cuts = track_default_settings().cuts,
                      .detector = {.modules = test->modules, .module_count = FIXTURE_MODULES},
                      .random = 1};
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
    test->cells.keys = oracle_allocate(FIXTURE_ROWS, sizeof(uint64_t));
    test->cells.values = oracle_allocate(FIXTURE_ROWS, sizeof(float));
    test->hits = oracle_allocate(FIXTURE_ROWS, sizeof *test->hits);
}

void fixture_end(fixture *test) {
    weft_track_stream_destroy(test->stream);
    weft_table_destroy(NULL, test->cell_table);
    weft_table_destroy(NULL, test->hit_table);
    weft_tracker_close(test->tracker);
    oracle_free(&test->result);
    free(test->cells.keys);
    free(test->cells.values);
    free(test->hits);
}

double fixture_random(fixture *test, double low, double high) {
    test->random = test->random * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * ldexp((double)(test->random >> 11), -53);
}

void fixture_add_cell(fixture *test, uint32_t module, uint32_t ch0, uint32_t ch1) {
    assert_true(test->cells.count < FIXTURE_ROWS);
    test->from_hits = false;
    test->cells.keys[test->cells.count++] = oracle_cell_key(module, ch0, ch1);
}

uint32_t fixture_add_hit(fixture *test, double x, double y, double z) {
    const uint32_t id = (uint32_t)test->hit_count++;
    assert_true(id < FIXTURE_ROWS);
    test->from_hits = true;
    test->hits[id] = (weft_track_hits_row){id, 0, (float)x, (float)y, (float)z};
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
    oracle_cells *cells = &test->cells;
    qsort(cells->keys, cells->count, sizeof(uint64_t), oracle_compare_keys);
    size_t count = 0;
    for (size_t cell = 0; cell < cells->count; cell++) {
        if (count > 0 && cells->keys[cell] == cells->keys[count - 1])
            continue;
        cells->keys[count] = cells->keys[cell];
        cells->values[count++] = (float)fixture_random(test, 0.01, 1);
    }
    cells->count = count;
}

static void open_tracker(fixture *test) {
    track_settings settings = track_default_settings();
    settings.cuts = test->cuts;
    assert_ok(weft_tracker_open(test_device, &test->detector, &settings, NULL, &test->tracker));
    assert_ok(weft_track_stream_create(test->tracker, &test->stream));
    assert_ok(weft_tracker_create_table(test->tracker, &weft_track_cells_schema, 0, &test->cell_table));
    assert_ok(weft_tracker_create_table(test->tracker, &weft_track_hits_schema, 0, &test->hit_table));
}

weft_track_event fixture_event(fixture *test) {
    if (!test->tracker)
        open_tracker(test);
    merge_cells(test);
    assert_ok(weft_table_clear_now(test->cell_table));
    assert_ok(weft_table_clear_now(test->hit_table));
    for (size_t cell = 0; cell < test->cells.count; cell++) {
        const uint64_t key = test->cells.keys[cell];
        assert_ok(weft_track_cells_append(
            test->cell_table,
            &(weft_track_cells_row){(uint32_t)(key >> 32), (uint32_t)key, test->cells.values[cell]}));
    }
    for (size_t hit = 0; hit < test->hit_count; hit++)
        assert_ok(weft_track_hits_append(test->hit_table, &test->hits[hit]));
    return (weft_track_event){.size = sizeof(weft_track_event),
                              .cells = test->from_hits ? NULL : test->cell_table,
                              .hits = test->hit_table,
                              .is_sorted = true};
}

oracle_result fixture_run(fixture *test) {
    const weft_track_event event = fixture_event(test);
    weft_track_result *result = NULL;
    uint64_t seed_count = 0;
    assert_ok(weft_track_stream_submit(test->stream, &event));
    assert_ok(weft_track_stream_take(test->stream, &result));
    assert_ok(weft_track_stream_count(test->stream, "seeds", &seed_count));
    oracle_free(&test->result);
    test->result = oracle_result_from(result);
    weft_track_result_destroy(result);
    assert_int_equal(test->result.seed_count, seed_count);
    return test->result;
}

static void expect_oracle_points(const fixture *test, const oracle_result *result) {
    oracle_result expected = {0};
    oracle_cluster(&test->detector, &test->cells, &expected);
    assert_int_equal(result->point_count, expected.point_count);
    assert_memory_equal(result->cell_points, expected.cell_points, test->cells.count * sizeof(uint32_t));
    for (size_t row = 0; row < expected.point_count; row++) {
        const oracle_point ours = result->points[row], right = expected.points[row];
        assert_int_equal(ours.id, right.id);
        assert_int_equal(ours.layer_id, right.layer_id);
        assert_int_equal(ours.n_cells, right.n_cells);
        assert_true(fabsf(ours.u - right.u) + fabsf(ours.v - right.v) < 2e-5F);
        assert_true(fabsf(ours.x - right.x) + fabsf(ours.y - right.y) + fabsf(ours.z - right.z) < 5e-5F);
    }
    oracle_free(&expected);
}

oracle_result fixture_expect_oracle(fixture *test) {
    const oracle_result result = fixture_run(test);
    if (test->from_hits)
        assert_int_equal(result.point_count, test->hit_count);
    else
        expect_oracle_points(test, &result);

    oracle_result expected = result;
    oracle_search(&test->cuts, &expected);
    assert_int_equal(result.seed_count, expected.seed_count);
    for (size_t row = 0; row < expected.seed_count; row++) {
        assert_int_equal(oracle_compare_seeds(&result.seeds[row], &expected.seeds[row]), 0);
        assert_true(result.seeds[row].weight == expected.seeds[row].weight);
    }
    free(expected.seeds);
    return result;
}
