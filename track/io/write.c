#include "write.h"

#include "paths.h"
#include "track/base/array.h"
#include "track/base/error.h"
#include "track/io/csv/writer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char POINTS_HEADER[] = "id,volume_id,layer_id,module_id,u,v,x,y,z,n_cells";
static const char SEEDS_HEADER[] = "bottom,middle,top,weight,z_vertex,loc0,loc1,phi,theta,qop,var_qop";

typedef struct row_source {
    const track_detector *detector;
    const track_event *event;
    const track_result *result;
    const track_record *record;
} row_source;

typedef void row_writer(track_writer *writer, const row_source *source, size_t row);

/* Writes the whole file but does not put it in place. Returns NULL on failure. */
static track_writer *draft_rows(const char *path, const char *header, size_t count, row_writer *write_row,
                                const row_source *source) {
    track_writer *writer = track_writer_open(path, header);
    if (!writer)
        return NULL;
    for (size_t row = 0; row < count; row++) {
        write_row(writer, source, row);
        track_writer_end_row(writer);
    }
    if (track_writer_flush(writer))
        return writer;
    track_writer_close(writer);
    return NULL;
}

static bool write_rows(const char *path, const char *header, size_t count, row_writer *write_row,
                       const row_source *source) {
    track_writer *writer = draft_rows(path, header, count, write_row, source);
    bool succeeded = writer && track_writer_commit(writer);
    track_writer_close(writer);
    return succeeded;
}

static void add_module_ids(track_writer *writer, const track_module *module) {
    track_writer_add_whole(writer, module->volume_id);
    track_writer_add_whole(writer, module->layer_id);
    track_writer_add_whole(writer, module->module_id);
}

static void add_point_id(track_writer *writer, const track_event *event, uint32_t id) {
    track_writer_add_whole(writer, event->from_hits ? event->hits[id].id : id);
}

static void add_vector(track_writer *writer, const double vector[3]) {
    track_writer_add_floats(writer, (const float[]){(float)vector[0], (float)vector[1], (float)vector[2]}, 3);
}

static void write_point(track_writer *writer, const row_source *source, size_t row) {
    const track_point *point = &source->result->points[row];
    const float values[] = {point->u, point->v, point->x, point->y, point->z};
    add_point_id(writer, source->event, point->id);
    add_module_ids(writer, &source->detector->modules[point->module]);
    track_writer_add_floats(writer, values, TRACK_COUNT_OF(values));
    track_writer_add_whole(writer, point->cell_count);
}

static void write_seed(track_writer *writer, const row_source *source, size_t row) {
    const track_seed *seed = &source->result->seeds[row];
    const float values[] = {seed->weight, seed->z_vertex, seed->loc0, seed->loc1,
                            seed->phi,    seed->theta,    seed->qop,  seed->var_qop};
    add_point_id(writer, source->event, seed->bottom);
    add_point_id(writer, source->event, seed->middle);
    add_point_id(writer, source->event, seed->top);
    track_writer_add_floats(writer, values, TRACK_COUNT_OF(values));
}

static bool remove_file(const char *path) {
    return unlink(path) == 0 || errno == ENOENT ||
           TRACK_FAIL("%s: cannot replace it: %s", path, strerror(errno));
}

bool track_write_result(const char *prefix, const track_detector *detector, const track_event *event,
                        const track_result *result) {
    const row_source source = {.detector = detector, .event = event, .result = result};
    char points[PATH_MAX], seeds[PATH_MAX];
    if (!track_format_path(points, "%s-spacepoints.csv", prefix) ||
        !track_format_path(seeds, "%s-seeds.csv", prefix))
        return false;
    track_writer *new_points = draft_rows(points, POINTS_HEADER, result->point_count, write_point, &source);
    track_writer *new_seeds =
        new_points ? draft_rows(seeds, SEEDS_HEADER, result->seed_count, write_seed, &source) : NULL;
    /* An earlier result stays until the disk has taken both files. Its seeds then go first, so no pair is
     * mixed. */
    bool succeeded =
        new_seeds && remove_file(seeds) && track_writer_commit(new_points) && track_writer_commit(new_seeds);
    track_writer_close(new_points);
    track_writer_close(new_seeds);
    return succeeded;
}

static void write_module(track_writer *writer, const row_source *source, size_t row) {
    const track_module *module = &source->detector->modules[row];
    const double *u = module->u_axis, *v = module->v_axis;
    add_module_ids(writer, module);
    add_vector(writer, module->centre);
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3, last = (i + 2) % 3;
        add_vector(writer, (const double[]){u[i], v[i], u[next] * v[last] - u[last] * v[next] + 0.0});
    }
    const float sizes[] = {(float)module->half_thickness, (float)module->half_u,  (float)module->half_u,
                           (float)module->half_v,         (float)module->pitch_u, (float)module->pitch_v};
    track_writer_add_floats(writer, sizes, TRACK_COUNT_OF(sizes));
}

bool track_write_detector(const char *path, const track_detector *detector) {
    return write_rows(
        path,
        "volume_id,layer_id,module_id,cx,cy,cz,rot_xu,rot_xv,rot_xw,rot_yu,rot_yv,rot_yw,rot_zu,rot_zv,"
        "rot_zw,module_t,module_minhu,module_maxhu,module_hv,pitch_u,pitch_v",
        detector->module_count, write_module, &(row_source){.detector = detector});
}

static void write_hit(track_writer *writer, const row_source *source, size_t row) {
    const track_hit *hit = &source->record->hits[row];
    track_writer_add_whole(writer, hit->id);
    track_writer_add_floats(writer, (const float[]){hit->x, hit->y, hit->z}, 3);
    add_module_ids(writer, &source->detector->modules[hit->module]);
}

static void write_cell(track_writer *writer, const row_source *source, size_t row) {
    const track_deposit *deposit = &source->record->deposits[row];
    track_writer_add_whole(writer, source->record->hits[deposit->hit].id);
    track_writer_add_whole(writer, (uint16_t)deposit->key);
    track_writer_add_whole(writer, (uint16_t)(deposit->key >> 16));
    track_writer_add_floats(writer, &deposit->value, 1);
}

static void write_truth(track_writer *writer, const row_source *source, size_t row) {
    uint32_t particle = source->record->hit_particles[row];
    track_writer_add_whole(writer, source->record->hits[row].id);
    track_writer_add_whole(writer, particle == TRACK_NO_ROW ? 0 : source->record->particles[particle].id);
}

static void write_particle(track_writer *writer, const row_source *source, size_t row) {
    const track_particle *particle = &source->record->particles[row];
    track_writer_add_whole(writer, particle->id);
    add_vector(writer, particle->vertex);
    add_vector(writer, particle->momentum);
}

bool track_write_record(const char *prefix, const track_detector *detector, const track_record *record) {
    /* Hits come last: without them an event that was cut short is refused, not read as a smaller one. */
    const struct {
        track_file_kind kind;
        const char *header;
        size_t count;
        row_writer *write_row;
    } files[] = {{TRACK_CELLS, "hit_id,ch0,ch1,value", record->deposit_count, write_cell},
                 {TRACK_TRUTH, "hit_id,particle_id", record->hit_count, write_truth},
                 {TRACK_PARTICLES, "particle_id,vx,vy,vz,px,py,pz", record->particle_count, write_particle},
                 {TRACK_HITS, "hit_id,x,y,z,volume_id,layer_id,module_id", record->hit_count, write_hit}};
    const row_source source = {.detector = detector, .record = record};
    char path[PATH_MAX];
    for (size_t i = 0; i < TRACK_COUNT_OF(files); i++)
        if (!track_format_path(path, "%s-%s.csv", prefix, track_file_kind_names[files[i].kind]) ||
            !write_rows(path, files[i].header, files[i].count, files[i].write_row, &source))
            return false;
    return true;
}
