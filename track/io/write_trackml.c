/* Writes detectors and events as TrackML's files. Each file has a table with its columns. */
#include "write.h"

#include "csv/writer.h"
#include "paths.h"
#include "track/base/array.h"

#define DETECTOR_FILE(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, volume_id)               \
    COLUMN(uint32_t, layer_id)                \
    COLUMN(uint32_t, module_id)               \
    COLUMN(double, cx)                        \
    COLUMN(double, cy)                        \
    COLUMN(double, cz)                        \
    COLUMN(double, rot_xu)                    \
    COLUMN(double, rot_xv)                    \
    COLUMN(double, rot_xw)                    \
    COLUMN(double, rot_yu)                    \
    COLUMN(double, rot_yv)                    \
    COLUMN(double, rot_yw)                    \
    COLUMN(double, rot_zu)                    \
    COLUMN(double, rot_zv)                    \
    COLUMN(double, rot_zw)                    \
    COLUMN(double, module_t)                  \
    COLUMN(double, module_minhu)              \
    COLUMN(double, module_maxhu)              \
    COLUMN(double, module_hv)                 \
    COLUMN(double, pitch_u)                   \
    COLUMN(double, pitch_v)
WEFT_TABLE(detector_file, DETECTOR_FILE, WEFT_SOA);

#define HITS_FILE(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint64_t, hit_id)              \
    COLUMN(float, x)                      \
    COLUMN(float, y)                      \
    COLUMN(float, z)                      \
    COLUMN(uint32_t, volume_id)           \
    COLUMN(uint32_t, layer_id)            \
    COLUMN(uint32_t, module_id)
WEFT_TABLE(hits_file, HITS_FILE, WEFT_SOA);

#define CELLS_FILE(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint64_t, hit_id)               \
    COLUMN(uint16_t, ch0)                  \
    COLUMN(uint16_t, ch1)                  \
    COLUMN(float, value)
WEFT_TABLE(cells_file, CELLS_FILE, WEFT_SOA);

#define TRUTH_FILE(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint64_t, hit_id)               \
    COLUMN(uint64_t, particle_id)
WEFT_TABLE(truth_file, TRUTH_FILE, WEFT_SOA);

/* For particles whose hits were not counted. */
#define PARTICLES_FILE(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint64_t, particle_id)              \
    COLUMN(double, vx)                         \
    COLUMN(double, vy)                         \
    COLUMN(double, vz)                         \
    COLUMN(double, px)                         \
    COLUMN(double, py)                         \
    COLUMN(double, pz)
WEFT_TABLE(particles_file, PARTICLES_FILE, WEFT_SOA);

static double normal_along(const track_module *module, int axis) {
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    return module->u_axis[next] * module->v_axis[last] - module->u_axis[last] * module->v_axis[next] + 0.0;
}

static weft_status write_modules(const char *path, const track_detector *detector, weft_table **table) {
    WEFT_TRY(track_table_create(&detector_file_schema, detector->module_count, table));
    for (size_t i = 0; i < detector->module_count; i++) {
        const track_module *module = &detector->modules[i];
        const double *centre = module->centre, *u = module->u_axis, *v = module->v_axis;
        WEFT_TRY(detector_file_set(*table, i,
                                   &(detector_file_row){module->volume_id,
                                                        module->layer_id,
                                                        module->module_id,
                                                        centre[0],
                                                        centre[1],
                                                        centre[2],
                                                        u[0],
                                                        v[0],
                                                        normal_along(module, 0),
                                                        u[1],
                                                        v[1],
                                                        normal_along(module, 1),
                                                        u[2],
                                                        v[2],
                                                        normal_along(module, 2),
                                                        module->half_thickness,
                                                        module->half_u,
                                                        module->half_u,
                                                        module->half_v,
                                                        module->pitch_u,
                                                        module->pitch_v}));
    }
    return track_csv_write(path, *table);
}

weft_status track_write_detector(const char *path, const track_detector *detector) {
    weft_table *table = NULL;
    const weft_status status = write_modules(path, detector, &table);
    weft_table_destroy(NULL, table);
    return status;
}

static weft_status list_cells(const track_record *record, weft_table **table) {
    const weft_track_hits_const_view hits = weft_track_hits_const_view_of(record->hits);
    const weft_track_cells_const_view cells = weft_track_cells_const_view_of(record->cells);
    const uint32_t *cell_hits = track_table_words(record->cell_hits);
    WEFT_TRY(track_table_create(&cells_file_schema, weft_rows(cells), table));
    track_table_gather(*table, record->cells, NULL);
    const cells_file_view file = cells_file_view_of(*table);
    for (uint64_t row = 0; row < weft_rows(cells); row++) {
        weft_at(file, hit_id, row) = weft_at(hits, hit_id, cell_hits[row]);
        weft_at(file, ch0, row) = (uint16_t)weft_at(cells, channel, row);
        weft_at(file, ch1, row) = (uint16_t)(weft_at(cells, channel, row) >> 16);
    }
    return WEFT_OK;
}

static weft_status list_truth(const track_record *record, weft_table **table) {
    const hit_truth_const_view truth = hit_truth_const_view_of(record->truth);
    const particles_const_view particles = particles_const_view_of(record->particles);
    WEFT_TRY(track_table_create(&truth_file_schema, weft_rows(truth), table));
    track_table_gather(*table, record->hits, NULL);
    const truth_file_view file = truth_file_view_of(*table);
    for (uint64_t row = 0; row < weft_rows(truth); row++)
        if (weft_at(truth, particle, row) != TRACK_NO_ROW)
            weft_at(file, particle_id, row) = weft_at(particles, particle_id, weft_at(truth, particle, row));
    return WEFT_OK;
}

static weft_status list_particles(const track_record *record, weft_table **table) {
    const particles_const_view particles = particles_const_view_of(record->particles);
    bool has_counts = false;
    for (uint64_t row = 0; row < weft_rows(particles); row++)
        has_counts |= weft_at(particles, nhits, row) > 0;
    WEFT_TRY(track_table_create(has_counts ? &particles_schema : &particles_file_schema, weft_rows(particles),
                                table));
    track_table_gather(*table, record->particles, NULL);
    return WEFT_OK;
}

static weft_status list_hits(const track_record *record, const track_detector *detector, weft_table **table) {
    const weft_track_hits_const_view hits = weft_track_hits_const_view_of(record->hits);
    WEFT_TRY(track_table_create(&hits_file_schema, weft_rows(hits), table));
    track_table_gather(*table, record->hits, NULL);
    const hits_file_view file = hits_file_view_of(*table);
    for (uint64_t row = 0; row < weft_rows(hits); row++) {
        const track_module *module = &detector->modules[weft_at(hits, module, row)];
        weft_at(file, volume_id, row) = module->volume_id;
        weft_at(file, layer_id, row) = module->layer_id;
        weft_at(file, module_id, row) = module->module_id;
    }
    return WEFT_OK;
}

static weft_status write_files(const char *prefix, const track_detector *detector, const track_record *record,
                               weft_table *tables[TRACK_FILE_KINDS]) {
    WEFT_TRY(list_cells(record, &tables[TRACK_CELLS]));
    WEFT_TRY(list_truth(record, &tables[TRACK_TRUTH]));
    WEFT_TRY(list_particles(record, &tables[TRACK_PARTICLES]));
    WEFT_TRY(list_hits(record, detector, &tables[TRACK_HITS]));
    /* Hits come last: without them an event that was cut short is refused, not read as a smaller one. */
    static const track_file_kind order[] = {TRACK_CELLS, TRACK_TRUTH, TRACK_PARTICLES, TRACK_HITS};
    for (size_t i = 0; i < TRACK_COUNT_OF(order); i++) {
        char path[PATH_MAX];
        WEFT_TRY(track_format_path(path, "%s-%s.csv", prefix, track_file_kind_names[order[i]]));
        WEFT_TRY(track_csv_write(path, tables[order[i]]));
    }
    return WEFT_OK;
}

weft_status track_write_record(const char *prefix, const track_detector *detector,
                               const track_record *record) {
    weft_table *tables[TRACK_FILE_KINDS] = {0};
    const weft_status status = write_files(prefix, detector, record, tables);
    for (size_t i = 0; i < TRACK_FILE_KINDS; i++)
        weft_table_destroy(NULL, tables[i]);
    return status;
}
