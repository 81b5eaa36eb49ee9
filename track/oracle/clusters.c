#include "oracle.h"

#include "track/base/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *oracle_allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

oracle_result oracle_result_from(const weft_track_result *result) {
    const weft_table *points = weft_track_result_table(result, "spacepoints"),
                     *seeds = weft_track_result_table(result, "seeds");
    const weft_table *links = weft_track_result_table(result, "cell_spacepoints");
    const uint32_t *cell_rows = track_table_words(links);
    const size_t cell_count = track_table_rows(links);
    oracle_result plain = {.point_count = track_table_rows(points), .seed_count = track_table_rows(seeds)};
    plain.points = oracle_allocate(plain.point_count, sizeof *plain.points);
    plain.seeds = oracle_allocate(plain.seed_count, sizeof *plain.seeds);
    plain.cell_points = oracle_allocate(cell_count, sizeof *plain.cell_points);
    for (size_t row = 0; row < plain.point_count; row++)
        (void)weft_track_spacepoints_get(points, row, &plain.points[row]);
    for (size_t row = 0; row < plain.seed_count; row++)
        (void)weft_track_seeds_get(seeds, row, &plain.seeds[row]);
    for (size_t cell = 0; cell < cell_count; cell++)
        plain.cell_points[cell] =
            cell_rows[cell] == TRACK_NO_ROW ? TRACK_NO_ROW : (uint32_t)plain.points[cell_rows[cell]].id;
    return plain;
}

void oracle_free(oracle_result *result) {
    free(result->points);
    free(result->seeds);
    free(result->cell_points);
}

int oracle_compare_keys(const void *left, const void *right) {
    const uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

/* Lists the cluster of `first` in `members`, and returns its size. */
static uint32_t flood(const oracle_cells *cells, uint32_t first, uint32_t *cell_points, uint32_t *members) {
    uint32_t count = 1;
    members[0] = cell_points[first] = first;
    for (uint32_t next = 0; next < count; next++) {
        const uint64_t key = cells->keys[members[next]];
        for (int step = 0; step < 9; step++) {
            const int ch0 = (int)(key & 0xFFFF) + step % 3 - 1,
                      ch1 = (int)(key >> 16 & 0xFFFF) + step / 3 - 1;
            if (ch0 < 0 || ch1 < 0)
                continue;
            const uint64_t wanted = oracle_cell_key((uint32_t)(key >> 32), (uint32_t)ch0, (uint32_t)ch1);
            const uint64_t *found =
                bsearch(&wanted, cells->keys, cells->count, sizeof wanted, oracle_compare_keys);
            if (found && cell_points[found - cells->keys] == UINT32_MAX) {
                cell_points[found - cells->keys] = first;
                members[count++] = (uint32_t)(found - cells->keys);
            }
        }
    }
    return count;
}

static oracle_point point_of(const track_detector *detector, const oracle_cells *cells,
                             const uint32_t *members, uint32_t count) {
    const uint32_t index = (uint32_t)(cells->keys[members[0]] >> 32);
    const track_module *module = &detector->modules[index];
    double charge = 0, u = 0, v = 0, place[3];
    for (uint32_t k = 0; k < count; k++) {
        const uint64_t key = cells->keys[members[k]];
        const double value = cells->values[members[k]];
        charge += value;
        u += value * (((double)(key & 0xFFFF) + 0.5) * module->pitch_u - module->half_u);
        v += value * (((double)(key >> 16 & 0xFFFF) + 0.5) * module->pitch_v - module->half_v);
    }
    u = u / charge + module->half_thickness * tan(module->drift_angle);
    v = v / charge;
    for (int axis = 0; axis < 3; axis++)
        place[axis] = module->centre[axis] + module->u_axis[axis] * u + module->v_axis[axis] * v;
    return (oracle_point){members[0], module->volume_id, module->layer_id, module->module_id, (float)u,
                          (float)v,   (float)place[0],   (float)place[1],  (float)place[2],   count};
}

void oracle_cluster(const track_detector *detector, const oracle_cells *cells, oracle_result *result) {
    uint32_t *members = oracle_allocate(cells->count, sizeof *members);
    result->points = oracle_allocate(cells->count, sizeof *result->points);
    result->cell_points = oracle_allocate(cells->count, sizeof *result->cell_points);
    memset(result->cell_points, 0xFF, cells->count * sizeof *result->cell_points);
    result->point_count = 0;
    for (uint32_t cell = 0; cell < cells->count; cell++) {
        if (result->cell_points[cell] != UINT32_MAX)
            continue;
        const uint32_t count = flood(cells, cell, result->cell_points, members);
        result->points[result->point_count++] = point_of(detector, cells, members, count);
    }
    free(members);
}
