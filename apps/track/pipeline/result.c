/* Puts a finished event in a fixed order: on the device, rows are in the order in which blocks arrived. */
#include "internal.h"

#include <stdlib.h>

/* Gives NULL, having freed the array, if it cannot be made long enough. */
static void *with_room(void *array, size_t *capacity, size_t count, size_t element_bytes) {
    if (array && count <= *capacity)
        return array;
    free(array);
    *capacity = count + count / 8 + 1;
    return malloc(*capacity * element_bytes);
}

static int compare_ids(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

static int compare_points(const void *left, const void *right) {
    return compare_ids(((const track_point *)left)->id, ((const track_point *)right)->id);
}

int track_compare_seeds(const void *left_seed, const void *right_seed) {
    const track_seed *left = left_seed, *right = right_seed;
    if (left->middle != right->middle)
        return compare_ids(left->middle, right->middle);
    return left->bottom != right->bottom ? compare_ids(left->bottom, right->bottom)
                                         : compare_ids(left->top, right->top);
}

static void take_points(track_result *result, points_const_view points) {
    result->point_count = weft_rows(points);
    for (size_t row = 0; row < result->point_count; row++) {
        result->points[row] = (track_point){weft_at(points, id, row),         weft_at(points, module, row),
                                            weft_at(points, cell_count, row), weft_at(points, u, row),
                                            weft_at(points, v, row),          weft_at(points, x, row),
                                            weft_at(points, y, row),          weft_at(points, z, row)};
    }
    qsort(result->points, result->point_count, sizeof(track_point), compare_points);
}

static void take_seeds(track_result *result, seeds_const_view seeds) {
    result->seed_count = weft_rows(seeds);
    for (size_t row = 0; row < result->seed_count; row++) {
        result->seeds[row] = (track_seed){
            weft_at(seeds, bottom, row), weft_at(seeds, middle, row),   weft_at(seeds, top, row),
            weft_at(seeds, weight, row), weft_at(seeds, z_vertex, row), weft_at(seeds, loc0, row),
            weft_at(seeds, loc1, row),   weft_at(seeds, phi, row),      weft_at(seeds, theta, row),
            weft_at(seeds, qop, row),    weft_at(seeds, var_qop, row)};
    }
    qsort(result->seeds, result->seed_count, sizeof(track_seed), track_compare_seeds);
}

weft_status track_stream_result(track_stream *stream, track_result *result) {
    weft_table *const *tables = stream->workspace.tables;
    const labels_const_view labels = labels_const_view_of(tables[TABLE_HOST_LABELS]);
    const points_const_view points = points_const_view_of(tables[TABLE_HOST_POINTS]);
    const seeds_const_view seeds = seeds_const_view_of(tables[TABLE_HOST_SEEDS]);
    const size_t cell_count = stream->input->from_hits ? 0 : weft_rows(labels);

    track_result *own = &stream->result;
    own->points = with_room(own->points, &stream->point_room, weft_rows(points), sizeof(track_point));
    own->seeds = with_room(own->seeds, &stream->seed_room, weft_rows(seeds), sizeof(track_seed));
    own->cell_points = with_room(own->cell_points, &stream->cell_room, cell_count, sizeof(uint32_t));
    if (!own->points || !own->seeds || !own->cell_points)
        return WEFT_ERROR_MEMORY;
    take_points(own, points);
    take_seeds(own, seeds);
    for (size_t cell = 0; cell < cell_count; cell++)
        own->cell_points[cell] = (uint32_t)weft_at(labels, parent, cell);
    *result = *own;
    return WEFT_OK;
}
