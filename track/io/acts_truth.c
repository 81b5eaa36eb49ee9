/*
 * ACTS' truth, which takes three files: the particles, their true hits, and a map from each measurement to
 * rows of those hits. A particle's id is packed as TrackML's are, whichever way ACTS wrote it.
 */
#include "event_reader.h"
#include "rounding.h"
#include "track/base/array.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct true_hit {
    uint64_t geometry_id;
    uint32_t particle; /* a row, or TRACK_NO_ROW */
} true_hit;

typedef struct truth_files {
    track_event_reader *reader;
    bool has_every_hit;
    track_rounding rounding;
    true_hit *hits;
    size_t hit_count, unknown_count;
} truth_files;

enum { COLLISION, SECONDARY_VERTEX, PARTICLE, GENERATION, SUBPARTICLE, ID_PARTS };
#define ID_COLUMNS                                                                     \
    TRACK_WHOLE_COLUMN("particle_id_pv"), TRACK_WHOLE_COLUMN("particle_id_sv"),        \
        TRACK_WHOLE_COLUMN("particle_id_part"), TRACK_WHOLE_COLUMN("particle_id_gen"), \
        TRACK_WHOLE_COLUMN("particle_id_subpart")
#define START_COLUMNS                                                                                   \
    TRACK_REAL_COLUMN("vx"), TRACK_REAL_COLUMN("vy"), TRACK_REAL_COLUMN("vz"), TRACK_REAL_COLUMN("px"), \
        TRACK_REAL_COLUMN("py"), TRACK_REAL_COLUMN("pz"), TRACK_OPTIONAL_COLUMN("q")

/* A particle from a secondary vertex is no primary, so that vertex's number counts as generations. */
static uint64_t pack(const track_value parts[ID_PARTS]) {
    return parts[COLLISION].whole << TRACK_COLLISION_SHIFT | parts[PARTICLE].whole << TRACK_PARTICLE_SHIFT |
           ((parts[GENERATION].whole + parts[SECONDARY_VERTEX].whole) & TRACK_GENERATION_MASK)
               << TRACK_GENERATION_SHIFT |
           parts[SUBPARTICLE].whole;
}

static weft_status pack_columns(const track_csv *csv, const track_value *values, uint64_t *id) {
    static const uint64_t most[ID_PARTS] = {0xFFF, UINT32_MAX, 0xFFFF, 0xFFF, 0xFFFFFF};
    for (size_t part = 0; part < ID_PARTS; part++)
        if (values[part].whole > most[part])
            return TRACK_REFUSE(csv, part, "%" PRIu64 " is over the limit of %" PRIu64, values[part].whole,
                                most[part]);
    *id = pack(values);
    return WEFT_OK;
}

/* Older files have the five parts in one number, with 12, 12, 16, 8 and 16 bits. */
static uint64_t repack(uint64_t barcode) {
    return pack((const track_value[]){{barcode >> 52},
                                      {barcode >> 40 & 0xFFF},
                                      {barcode >> 24 & 0xFFFF},
                                      {barcode >> 16 & 0xFF},
                                      {barcode & 0xFFFF}});
}

static weft_status take_particle(void *context, const track_csv *csv, const track_value *values) {
    const truth_files *files = context;
    uint64_t id = 0;
    WEFT_TRY(pack_columns(csv, values, &id));
    return track_reader_add_particle(files->reader, csv, id, &values[ID_PARTS], 0);
}

static weft_status take_older_particle(void *context, const track_csv *csv, const track_value *values) {
    truth_files *files = context;
    track_rounding_note(&files->rounding, csv, 0, values[0].whole);
    return track_reader_add_particle(files->reader, csv, repack(values[0].whole), &values[1], 0);
}

static weft_status add_true_hit(truth_files *files, uint64_t particle_id, uint64_t geometry_id) {
    const true_hit hit = {geometry_id, track_id_map_find(&files->reader->particle_rows, particle_id)};
    files->unknown_count += hit.particle == TRACK_NO_ROW;
    return TRACK_APPEND(files->hits, files->hit_count, hit);
}

static weft_status take_true_hit(void *context, const track_csv *csv, const track_value *values) {
    uint64_t id = 0;
    WEFT_TRY(pack_columns(csv, values, &id));
    return add_true_hit(context, id, values[ID_PARTS].whole);
}

static weft_status take_older_true_hit(void *context, const track_csv *csv, const track_value *values) {
    (void)csv;
    return add_true_hit(context, repack(values[0].whole), values[1].whole);
}

enum { LINK_MEASUREMENT, LINK_HIT };

/* The hits have no ids but their places in the file, so their modules show whether it is still in order. */
static weft_status take_link(void *context, const track_csv *csv, const track_value *values) {
    const truth_files *files = context;
    const track_event_reader *reader = files->reader;
    const uint64_t id = values[LINK_MEASUREMENT].whole, row = values[LINK_HIT].whole;
    const uint32_t hit = track_id_map_find(&reader->hit_rows, id);
    if (hit == TRACK_NO_ROW && files->has_every_hit)
        return TRACK_REFUSE(csv, LINK_MEASUREMENT,
                            "unknown measurement: the measurements file has no %" PRIu64, id);
    if (row >= files->hit_count)
        return TRACK_REFUSE(csv, LINK_HIT, "the hits file has %zu rows, from 0, and so no row %" PRIu64,
                            files->hit_count, row);
    if (hit == TRACK_NO_ROW)
        return WEFT_OK;
    const weft_track_hits_const_view hits = weft_track_hits_const_view_of(reader->record->hits);
    uint32_t module = 0;
    if (weft_track_detector_find_geometry_id(reader->detector, files->hits[row].geometry_id, &module) !=
        WEFT_OK)
        return TRACK_REFUSE(csv, LINK_HIT, "row %" PRIu64 " of the hits file is on an %s", row,
                            weft_error_message());
    if (module != weft_at(hits, module, hit))
        return TRACK_REFUSE(csv, LINK_HIT,
                            "row %" PRIu64 " of the hits file is on another module than measurement %" PRIu64
                            "; that file must keep all of its rows, in their order",
                            row, id);
    return track_record_label(reader->record, hit, files->hits[row].particle);
}

static weft_status read_files(truth_files *files, const char *particles, const char *hits,
                              const char *links) {
    static const track_column particle_columns[] = {ID_COLUMNS, START_COLUMNS},
                              older_particle_columns[] = {TRACK_WHOLE_COLUMN("particle_id"), START_COLUMNS},
                              hit_columns[] = {ID_COLUMNS, TRACK_WHOLE_COLUMN("geometry_id")},
                              older_hit_columns[] = {TRACK_WHOLE_COLUMN("particle_id"),
                                                     TRACK_WHOLE_COLUMN("geometry_id")},
                              link_columns[] = {TRACK_WHOLE_COLUMN("measurement_id"),
                                                TRACK_WHOLE_COLUMN("hit_id")};
    static const track_csv_format particle_formats[] = {TRACK_CSV_FORMAT(particle_columns, take_particle),
                                                        TRACK_CSV_FORMAT(older_particle_columns,
                                                                         take_older_particle)},
                                  hit_formats[] = {TRACK_CSV_FORMAT(hit_columns, take_true_hit),
                                                   TRACK_CSV_FORMAT(older_hit_columns, take_older_true_hit)};
    track_record *record = files->reader->record;
    WEFT_TRY(track_record_begin_truth(record));
    WEFT_TRY(track_csv_read_any(particles, particle_formats, TRACK_COUNT_OF(particle_formats), files));
    WEFT_TRY(track_rounding_check(&files->rounding));
    WEFT_TRY(track_csv_read_any(hits, hit_formats, TRACK_COUNT_OF(hit_formats), files));
    WEFT_TRY(track_csv_read(links, link_columns, TRACK_COUNT_OF(link_columns), take_link, files));
    if (files->unknown_count)
        track_give_warning(
            record->warner,
            "%zu of its %zu true hits count as noise, because %s does not list their particles",
            files->unknown_count, files->hit_count, particles);
    return track_record_finish_truth(record);
}

weft_status track_read_acts_truth(track_event_reader *reader, const char *prefix, bool has_every_hit) {
    static const track_file_kind particle_kinds[] = {TRACK_SIMULATED_PARTICLES, TRACK_INITIAL_PARTICLES,
                                                     TRACK_PARTICLES};
    char particles[PATH_MAX] = "", hits[PATH_MAX], links[PATH_MAX];
    for (size_t i = 0; i < TRACK_COUNT_OF(particle_kinds) && !particles[0]; i++)
        WEFT_TRY(track_find_event_file(prefix, particle_kinds[i], particles));
    WEFT_TRY(track_find_event_file(prefix, TRACK_HITS, hits));
    WEFT_TRY(track_find_event_file(prefix, TRACK_MEASUREMENT_MAP, links));
    const int count = !!particles[0] + !!hits[0] + !!links[0];
    if (count == 2)
        track_give_warning(reader->record->warner, "it is not scored, because its truth lacks the %s file",
                           track_file_kind_names[!hits[0]    ? TRACK_HITS
                                                 : !links[0] ? TRACK_MEASUREMENT_MAP
                                                             : TRACK_SIMULATED_PARTICLES]);
    if (count < 3)
        return WEFT_OK;
    truth_files files = {.reader = reader, .has_every_hit = has_every_hit};
    const weft_status status = read_files(&files, particles, hits, links);
    free(files.hits);
    return status;
}
