#include "record.h"

#include "paths.h"
#include "rounding.h"
#include "track/base/array.h"
#include "track/base/error.h"
#include "track/io/csv/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Smaller charges would vanish, or lose their digits, in single precision. */
static const double LEAST_CELL_VALUE = 1e-30;

typedef struct event_reader {
    track_record *record;
    const track_geometry *geometry;
    const track_settings *settings;
    track_id_map hit_rows, particle_rows;
    bool *hit_has_truth;
    track_rounding rounding;
    /* The hit of the latest cell, whose rows tend to come together. */
    uint64_t hit_id;
    uint32_t hit, channel_counts[2];
    bool is_hit_selected;
} event_reader;

enum { HIT_ID, HIT_X, HIT_Y, HIT_Z, HIT_VOLUME, HIT_LAYER, HIT_MODULE };
static const track_column hit_columns[] = {
    {"hit_id", TRACK_WHOLE},    {"x", TRACK_REAL},         {"y", TRACK_REAL},         {"z", TRACK_REAL},
    {"volume_id", TRACK_WHOLE}, {"layer_id", TRACK_WHOLE}, {"module_id", TRACK_WHOLE}};

static bool take_hit(void *context, const track_csv *csv, const track_value *values) {
    event_reader *reader = context;
    uint64_t volume = values[HIT_VOLUME].whole, layer = values[HIT_LAYER].whole,
             module = values[HIT_MODULE].whole;
    track_hit hit = {.id = values[HIT_ID].whole,
                     .module = track_geometry_find(reader->geometry, volume, layer, module),
                     .x = (float)values[HIT_X].real + 0.0F, /* turns -0 into 0, as a spreadsheet would */
                     .y = (float)values[HIT_Y].real + 0.0F,
                     .z = (float)values[HIT_Z].real + 0.0F};
    if (hit.module == TRACK_NO_ROW)
        return TRACK_REFUSE(csv, HIT_MODULE,
                            "unknown module: the detector has no module %" PRIu64 " in volume %" PRIu64
                            ", layer %" PRIu64,
                            module, volume, layer);
    if (track_id_map_find(&reader->hit_rows, hit.id) != TRACK_NO_ROW)
        return TRACK_REFUSE(csv, HIT_ID, "hit id %" PRIu64 " is repeated", hit.id);
    return track_id_map_add(&reader->hit_rows, hit.id, reader->record->hit_count) &&
           track_record_add_hit(reader->record, hit);
}

static bool find_hit(const event_reader *reader, const track_csv *csv, uint64_t id, uint32_t *hit) {
    *hit = track_id_map_find(&reader->hit_rows, id);
    return *hit != TRACK_NO_ROW ||
           TRACK_REFUSE(csv, HIT_ID, "unknown hit: the hits file has no hit %" PRIu64, id);
}

enum { CELL_CH0 = 1, CELL_CH1, CELL_VALUE };
static const track_column cell_columns[] = {
    {"hit_id", TRACK_WHOLE}, {"ch0", TRACK_WHOLE}, {"ch1", TRACK_WHOLE}, {"value", TRACK_REAL}};

static bool move_to_hit(event_reader *reader, const track_csv *csv, uint64_t id) {
    if (reader->hit != TRACK_NO_ROW && reader->hit_id == id)
        return true;
    if (!find_hit(reader, csv, id, &reader->hit))
        return false;
    const track_module *module =
        &reader->geometry->detector.modules[reader->record->hits[reader->hit].module];
    reader->hit_id = id;
    reader->channel_counts[0] = track_channel_count(module->half_u, module->pitch_u);
    reader->channel_counts[1] = track_channel_count(module->half_v, module->pitch_v);
    reader->is_hit_selected = track_selects_volume(reader->settings, module->volume_id);
    return true;
}

static bool take_cell(void *context, const track_csv *csv, const track_value *values) {
    event_reader *reader = context;
    if (!move_to_hit(reader, csv, values[HIT_ID].whole))
        return false;
    for (size_t axis = 0; axis < 2; axis++)
        if (values[CELL_CH0 + axis].whole >= reader->channel_counts[axis])
            return TRACK_REFUSE(csv, CELL_CH0 + axis,
                                "channel %" PRIu64 " is outside its module, which has %u, from 0",
                                values[CELL_CH0 + axis].whole, reader->channel_counts[axis]);
    if (values[CELL_VALUE].real < LEAST_CELL_VALUE)
        return TRACK_REFUSE(csv, CELL_VALUE, "a fired cell needs a positive value, not %g",
                            values[CELL_VALUE].real);
    if (!reader->is_hit_selected)
        return true;
    uint64_t key = track_cell_key(reader->record->hits[reader->hit].module, (uint32_t)values[CELL_CH0].whole,
                                  (uint32_t)values[CELL_CH1].whole);
    return track_record_add_deposit(reader->record,
                                    (track_deposit){key, reader->hit, (float)values[CELL_VALUE].real});
}

enum { PARTICLE_ID, PARTICLE_VERTEX, PARTICLE_MOMENTUM = PARTICLE_VERTEX + 3 };
static const track_column particle_columns[] = {
    {"particle_id", TRACK_WHOLE}, {"vx", TRACK_REAL}, {"vy", TRACK_REAL}, {"vz", TRACK_REAL},
    {"px", TRACK_REAL},           {"py", TRACK_REAL}, {"pz", TRACK_REAL}};

static bool take_particle(void *context, const track_csv *csv, const track_value *values) {
    event_reader *reader = context;
    track_particle particle = {.id = values[PARTICLE_ID].whole};
    for (size_t i = 0; i < 3; i++) {
        particle.vertex[i] = values[PARTICLE_VERTEX + i].real;
        particle.momentum[i] = values[PARTICLE_MOMENTUM + i].real;
    }
    if (track_id_map_find(&reader->particle_rows, particle.id) != TRACK_NO_ROW)
        return TRACK_REFUSE(csv, PARTICLE_ID, "particle id %" PRIu64 " is repeated%s", particle.id,
                            track_rounding_hint(particle.id));
    track_rounding_note(&reader->rounding, csv, PARTICLE_ID, particle.id);
    return track_id_map_add(&reader->particle_rows, particle.id, reader->record->particle_count) &&
           track_record_add_particle(reader->record, particle);
}

enum { TRUTH_PARTICLE = 1 };
static const track_column truth_columns[] = {{"hit_id", TRACK_WHOLE}, {"particle_id", TRACK_WHOLE}};

static bool take_truth(void *context, const track_csv *csv, const track_value *values) {
    event_reader *reader = context;
    uint64_t id = values[TRUTH_PARTICLE].whole;
    uint32_t hit = 0, particle = id ? track_id_map_find(&reader->particle_rows, id) : TRACK_NO_ROW;
    if (!find_hit(reader, csv, values[HIT_ID].whole, &hit))
        return false;
    if (reader->hit_has_truth[hit])
        return TRACK_REFUSE(csv, HIT_ID, "hit id %" PRIu64 " is repeated", values[HIT_ID].whole);
    if (id && particle == TRACK_NO_ROW)
        return TRACK_REFUSE(csv, TRUTH_PARTICLE,
                            "unknown particle: the particles file has no particle %" PRIu64 "%s", id,
                            track_rounding_hint(id));
    reader->hit_has_truth[hit] = true;
    reader->record->hit_particles[hit] = particle;
    return true;
}

static bool read_truth(event_reader *reader, const char *prefix) {
    track_record *record = reader->record;
    char truth[PATH_MAX], particles[PATH_MAX];
    if (!track_find_event_file(prefix, TRACK_TRUTH, truth) ||
        !track_find_event_file(prefix, TRACK_PARTICLES, particles))
        return false;
    record->has_truth = truth[0] && particles[0];
    if (!record->has_truth)
        return true;
    record->hit_particles = track_allocate(record->hit_count, sizeof *record->hit_particles);
    reader->hit_has_truth = track_allocate(record->hit_count, sizeof *reader->hit_has_truth);
    if (!record->hit_particles || !reader->hit_has_truth)
        return false;
    for (size_t i = 0; i < record->hit_count; i++)
        record->hit_particles[i] = TRACK_NO_ROW;
    return track_csv_read(particles, particle_columns, TRACK_COUNT_OF(particle_columns), take_particle,
                          reader) &&
           track_rounding_check(&reader->rounding) &&
           track_csv_read(truth, truth_columns, TRACK_COUNT_OF(truth_columns), take_truth, reader);
}

static bool read_hits_and_cells(event_reader *reader, const char *prefix) {
    track_source from = reader->settings->from;
    char hits[PATH_MAX], cells[PATH_MAX] = "";
    if (!track_find_event_file(prefix, TRACK_HITS, hits) ||
        (from != TRACK_FROM_HITS && !track_find_event_file(prefix, TRACK_CELLS, cells)))
        return false;
    if (!hits[0] || (from == TRACK_FROM_CELLS && !cells[0]))
        return TRACK_FAIL("%s-%s.csv[.gz]: the file is missing", prefix, hits[0] ? "cells" : "hits");
    reader->record->has_cells = cells[0];
    return track_csv_read(hits, hit_columns, TRACK_COUNT_OF(hit_columns), take_hit, reader) &&
           (!cells[0] ||
            track_csv_read(cells, cell_columns, TRACK_COUNT_OF(cell_columns), take_cell, reader));
}

bool track_record_read(track_record *record, const char *prefix, const track_geometry *geometry,
                       const track_settings *settings, bool wants_truth) {
    event_reader reader = {.record = record, .geometry = geometry, .settings = settings, .hit = TRACK_NO_ROW};
    bool succeeded = read_hits_and_cells(&reader, prefix) && (!wants_truth || read_truth(&reader, prefix));
    track_id_map_free(&reader.hit_rows);
    track_id_map_free(&reader.particle_rows);
    free(reader.hit_has_truth);
    return succeeded && track_record_select(record, &geometry->detector, settings);
}
