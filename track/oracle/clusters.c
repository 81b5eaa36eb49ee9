#include "oracle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *oracle_allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

void oracle_free(track_result *result) {
    free(result->points);
    free(result->seeds);
    free(result->cell_points);
}

int oracle_compare_keys(const void *left, const void *right) {
    const uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

/* Lists the cluster of `first` in `members`, and returns its size. */
static uint32_t flood(const track_event *event, uint32_t first, uint32_t *cell_points, uint32_t *members) {
    uint32_t count = 1;
    members[0] = cell_points[first] = first;
    for (uint32_t next = 0; next < count; next++) {
        const uint64_t key = event->cell_keys[members[next]];
        for (int step = 0; step < 9; step++) {
            const int ch0 = (int)(key & 0xFFFF) + step % 3 - 1,
                      ch1 = (int)(key >> 16 & 0xFFFF) + step / 3 - 1;
            if (ch0 < 0 || ch1 < 0)
                continue;
            const uint64_t wanted = track_cell_key((uint32_t)(key >> 32), (uint32_t)ch0, (uint32_t)ch1);
            const uint64_t *found =
                bsearch(&wanted, event->cell_keys, event->cell_count, sizeof wanted, oracle_compare_keys);
            if (found && cell_points[found - event->cell_keys] == UINT32_MAX) {
                cell_points[found - event->cell_keys] = first;
                members[count++] = (uint32_t)(found - event->cell_keys);
            }
        }
    }
    return count;
}

static track_point point_of(const track_detector *detector, const track_event *event, const uint32_t *members,
                            uint32_t count) {
    const uint32_t index = (uint32_t)(event->cell_keys[members[0]] >> 32);
    const track_module *module = &detector->modules[index];
    double charge = 0, u = 0, v = 0, place[3];
    for (uint32_t k = 0; k < count; k++) {
        const uint64_t key = event->cell_keys[members[k]];
        const double value = event->cell_values[members[k]];
        charge += value;
        u += value * (((double)(key & 0xFFFF) + 0.5) * module->pitch_u - module->half_u);
        v += value * (((double)(key >> 16 & 0xFFFF) + 0.5) * module->pitch_v - module->half_v);
    }
    u = u / charge + module->half_thickness * tan(module->drift_angle);
    v = v / charge;
    for (int axis = 0; axis < 3; axis++)
        place[axis] = module->centre[axis] + module->u_axis[axis] * u + module->v_axis[axis] * v;
    return (track_point){members[0], index,           count,           (float)u,
                         (float)v,   (float)place[0], (float)place[1], (float)place[2]};
}

void oracle_cluster(const track_detector *detector, const track_event *event, track_result *result) {
    uint32_t *members = oracle_allocate(event->cell_count, sizeof *members);
    result->points = oracle_allocate(event->cell_count, sizeof *result->points);
    result->cell_points = oracle_allocate(event->cell_count, sizeof *result->cell_points);
    memset(result->cell_points, 0xFF, event->cell_count * sizeof *result->cell_points);
    result->point_count = 0;
    for (uint32_t cell = 0; cell < event->cell_count; cell++) {
        if (result->cell_points[cell] != UINT32_MAX)
            continue;
        const uint32_t count = flood(event, cell, result->cell_points, members);
        result->points[result->point_count++] = point_of(detector, event, members, count);
    }
    free(members);
}
