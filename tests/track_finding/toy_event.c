#include "toy_event.h"

#include "track/base/tables.h"

#include <stdio.h>
#include <stdlib.h>

enum { CYLINDERS = 9, DISCS = 10, LAYERS = CYLINDERS + DISCS, SECTORS = 128 };
static const double positions[LAYERS] = {35,  70,   115,  170,  250,  340,  450,   560,   680,  750,
                                         900, 1100, 1350, 1650, -750, -900, -1100, -1350, -1650};
static const double HALF_LENGTH = 650, DISC_LOW = 40, DISC_HIGH = 660;
static const double PITCH = 0.05, TURN = 2 * M_PI;

static weft_track_modules_row module_of(int layer, int sector) {
    const bool is_disc = layer >= CYLINDERS;
    const double phi = (sector + 0.5) * TURN / SECTORS, c = cos(phi), s = sin(phi);
    const double radius = is_disc ? (DISC_LOW + DISC_HIGH) / 2 : positions[layer];
    return (weft_track_modules_row){.volume_id = 1,
                                    .layer_id = (uint32_t)layer + 1,
                                    .module_id = (uint32_t)sector + 1,
                                    .cx = radius * c,
                                    .cy = radius * s,
                                    .cz = is_disc ? positions[layer] : 0,
                                    .rot_xu = -s,
                                    .rot_yu = c,
                                    .rot_xv = is_disc ? c : 0,
                                    .rot_yv = is_disc ? s : 0,
                                    .rot_zv = !is_disc,
                                    .module_t = 0.15,
                                    .module_maxhu = (is_disc ? DISC_HIGH : radius) * tan(TURN / 2 / SECTORS),
                                    .module_hv = is_disc ? (DISC_HIGH - DISC_LOW) / 2 : HALF_LENGTH,
                                    .pitch_u = PITCH,
                                    .pitch_v = PITCH};
}

toy_event *toy_begin(void) {
    toy_event *event = calloc(1, sizeof *event);
    assert_non_null(event);
    event->field = 2;
    weft_table *modules = NULL;
    assert_ok(track_table_create(&weft_track_modules_schema, 0, &modules));
    for (int module = 0; module < LAYERS * SECTORS; module++) {
        const weft_track_modules_row row = module_of(module / SECTORS, module % SECTORS);
        assert_ok(weft_track_modules_append(modules, &row));
    }
    assert_ok(weft_track_detector_create(modules, &event->detector));
    weft_table_destroy(NULL, modules);
    return event;
}

static void close_tracker(toy_event *event) {
    weft_track_stream_destroy(event->stream);
    weft_tracker_close(event->tracker);
}

void toy_end(toy_event *event) {
    close_tracker(event);
    weft_track_detector_destroy(event->detector);
    free(event);
}

double toy_random(toy_event *event, double low, double high) {
    event->random = event->random * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(event->random >> 11) * 0x1p-53;
}

/* The hit is moved at random within a pixel. */
static void add_hit(toy_event *event, int layer, double radius, double phi, double z) {
    assert_true(event->hit_count < TOY_MAX_HITS);
    const double along = toy_random(event, -PITCH / 2, PITCH / 2);
    phi += toy_random(event, -PITCH / 2, PITCH / 2) / radius;
    radius += layer >= CYLINDERS ? along : 0;
    const int sector = (int)((phi / TURN - floor(phi / TURN)) * SECTORS) % SECTORS;
    event->hits[event->hit_count] = (weft_track_hits_row){
        (uint64_t)event->hit_count, (uint32_t)(layer * SECTORS + sector), (float)(radius * cos(phi)),
        (float)(radius * sin(phi)), (float)(layer >= CYLINDERS ? z : z + along)};
    event->hit_count++;
}

static toy_particle flown(toy_particle at, double curvature, double path) {
    const double phi = at.phi + curvature * path;
    at.x += (sin(phi) - sin(at.phi)) / curvature;
    at.y -= (cos(phi) - cos(at.phi)) / curvature;
    at.z += at.slope * path;
    at.phi = phi;
    return at;
}

static double depth_at(int layer, const toy_particle *at) {
    return (layer >= CYLINDERS ? at->z : hypot(at->x, at->y)) - positions[layer];
}

toy_hits toy_add(toy_event *event, toy_particle at) {
    const double curvature = -at.charge * event->field * 0.299792458e-3 / at.pt,
                 step = 2 / hypot(1, at.slope);
    const int first = event->hit_count,
              steps = (int)(fmin((at.turns > 0 ? at.turns : 0.5) * TURN / fabs(curvature), 4000) / step);
    for (int count = 0, crossing = 0; count < steps && fabs(at.z) < 1700 && hypot(at.x, at.y) < 700;
         count++) {
        const toy_particle next = flown(at, curvature, step);
        for (int layer = 0; layer < LAYERS; layer++) {
            const double before = depth_at(layer, &at), after = depth_at(layer, &next);
            if ((before < 0) == (after < 0))
                continue;
            const toy_particle hit = flown(at, curvature, step * before / (before - after));
            const double radius = hypot(hit.x, hit.y);
            const bool is_inside =
                layer >= CYLINDERS ? radius > DISC_LOW && radius < DISC_HIGH : fabs(hit.z) < HALF_LENGTH;
            if (is_inside && !(at.missed >> crossing++ % 32 & 1))
                add_hit(event, layer, radius, atan2(hit.y, hit.x), hit.z);
        }
        at = next;
        if (hypot(at.x, at.y) > at.kink_radius) {
            at.phi += at.kink;
            at.kink = 0;
        }
    }
    return (toy_hits){first, event->hit_count - first};
}

void toy_add_noise(toy_event *event, int count) {
    for (int i = 0; i < count; i++) {
        const int layer = i % LAYERS;
        const double phi = toy_random(event, 0, TURN), place = toy_random(event, 0, 1);
        if (layer < CYLINDERS)
            add_hit(event, layer, positions[layer], phi, (2 * place - 1) * HALF_LENGTH);
        else
            add_hit(event, layer, DISC_LOW + place * (DISC_HIGH - DISC_LOW), phi, positions[layer]);
    }
}

void toy_add_patch(toy_event *event, int layer, int count, double half_phi, double half_z) {
    for (int i = 0; i < count; i++) {
        const double phi = 1 + toy_random(event, -half_phi, half_phi), z = toy_random(event, -half_z, half_z);
        add_hit(event, layer, positions[layer], phi, z);
    }
}

void toy_open_with(toy_event *event, weft_device *device, const char *const *settings) {
    close_tracker(event);
    char field[32];
    (void)snprintf(field, sizeof field, "%g", event->field);
    weft_track_settings *made = NULL;
    assert_ok(weft_track_settings_create(&made));
    assert_ok(weft_track_settings_set(made, "to", "tracks"));
    assert_ok(weft_track_settings_set(made, "field", field));
    for (; *settings; settings += 2)
        assert_ok(weft_track_settings_set(made, settings[0], settings[1]));
    assert_ok(weft_tracker_open(device, event->detector, made, NULL, &event->tracker));
    assert_ok(weft_track_stream_create(event->tracker, &event->stream));
    weft_track_settings_destroy(made);
}

static uint64_t digest_of(weft_table *table) {
    const weft_schema *schema = weft_table_schema(table);
    uint64_t digest = 0;
    for (uint32_t field = 0; field < schema->field_count; field++) {
        weft_span column;
        if (schema->fields[field].role != WEFT_FIELD_COLUMN)
            continue;
        assert_ok(weft_table_span(table, schema->fields[field].name, &column));
        for (size_t byte = 0; byte < track_table_rows(table) * schema->fields[field].size; byte++)
            digest = digest * 1000003 + ((const uint8_t *)column.first)[byte];
    }
    return digest;
}

static void note_tracks(toy_event *event, const weft_track_result *result) {
    const weft_track_assignment_view assignment =
        weft_track_assignment_view_of(weft_track_result_table(result, "assignment"));
    assert_int_equal(weft_rows(assignment), event->hit_count);
    weft_table *tracks = weft_track_result_table(result, "tracks");
    event->track_count = track_table_rows(tracks);
    event->digest = digest_of(tracks);
    for (uint64_t row = 0; row < weft_rows(assignment); row++)
        event->track_of_hit[weft_at(assignment, hit_id, row)] = weft_at(assignment, track_id, row);
    for (int hit = 0; hit < event->hit_count; hit++)
        event->digest = event->digest * 1000003 + event->track_of_hit[hit];
}

weft_status toy_run(toy_event *event) {
    weft_table *table = NULL;
    assert_ok(weft_tracker_create_table(event->tracker, &weft_track_hits_schema, (uint64_t)event->hit_count,
                                        &table));
    int order[TOY_MAX_HITS] = {0};
    for (int i = 0; i < event->hit_count; i++) {
        const int place = (int)toy_random(event, 0, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    for (int i = 0; i < event->hit_count; i++)
        assert_ok(weft_track_hits_set(table, (uint64_t)i, &event->hits[order[i]]));
    weft_track_result *result = NULL;
    weft_status status = weft_track_stream_submit(
        event->stream, &(weft_track_event){.size = sizeof(weft_track_event), .hits = table});
    if (status == WEFT_OK)
        status = weft_track_stream_take(event->stream, &result);
    if (status == WEFT_OK)
        note_tracks(event, result);
    weft_track_result_destroy(result);
    weft_table_destroy(NULL, table);
    return status;
}

bool toy_is_found(const toy_event *event, toy_hits hits) {
    const uint32_t track = event->track_of_hit[hits.first];
    for (int hit = 0; hit < event->hit_count; hit++)
        if ((event->track_of_hit[hit] == track) != (hit >= hits.first && hit < hits.first + hits.count))
            return false;
    return track != 0;
}
