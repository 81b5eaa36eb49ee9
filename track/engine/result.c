/* Puts a finished event in a fixed order: on the device, rows are in the order in which blocks arrived. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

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

int track_compare_seeds(const void *left_seed, const void *right_seed) {
    const track_seed *left = left_seed, *right = right_seed;
    if (left->middle != right->middle)
        return compare_ids(left->middle, right->middle);
    return left->bottom != right->bottom ? compare_ids(left->bottom, right->bottom)
                                         : compare_ids(left->top, right->top);
}

/* Ids are rows of the input, so a counting sort orders them: this turns each id's count into its first place.
 */
static void counts_to_places(uint32_t *places, size_t id_count) {
    uint32_t total = 0;
    for (size_t id = 0; id < id_count; id++) {
        const uint32_t count = places[id];
        places[id] = total;
        total += count;
    }
}

static void take_points(track_result *result, points_const_view points, uint32_t *places, size_t id_count) {
    result->point_count = weft_rows(points);
    memset(places, 0, id_count * sizeof *places);
    for (size_t row = 0; row < result->point_count; row++)
        places[weft_at(points, id, row)]++;
    counts_to_places(places, id_count);
    for (size_t row = 0; row < result->point_count; row++) {
        result->points[places[weft_at(points, id, row)]] = (track_point){
            weft_at(points, id, row), weft_at(points, module, row), weft_at(points, cell_count, row),
            weft_at(points, u, row),  weft_at(points, v, row),      weft_at(points, x, row),
            weft_at(points, y, row),  weft_at(points, z, row)};
    }
}

/* An insertion sort, since only the few seeds of each middle are still out of order. */
static void order_within_middles(track_seed *seeds, size_t count) {
    for (size_t next = 1; next < count; next++) {
        const track_seed seed = seeds[next];
        size_t place = next;
        for (; place > 0 && track_compare_seeds(&seeds[place - 1], &seed) > 0; place--)
            seeds[place] = seeds[place - 1];
        seeds[place] = seed;
    }
}

static void take_seeds(track_result *result, seeds_const_view seeds, uint32_t *places, size_t id_count) {
    result->seed_count = weft_rows(seeds);
    memset(places, 0, id_count * sizeof *places);
    for (size_t row = 0; row < result->seed_count; row++)
        places[weft_at(seeds, middle, row)]++;
    counts_to_places(places, id_count);
    for (size_t row = 0; row < result->seed_count; row++) {
        result->seeds[places[weft_at(seeds, middle, row)]++] = (track_seed){
            weft_at(seeds, bottom, row), weft_at(seeds, middle, row),   weft_at(seeds, top, row),
            weft_at(seeds, weight, row), weft_at(seeds, z_vertex, row), weft_at(seeds, loc0, row),
            weft_at(seeds, loc1, row),   weft_at(seeds, phi, row),      weft_at(seeds, theta, row),
            weft_at(seeds, qop, row),    weft_at(seeds, var_qop, row)};
    }
    order_within_middles(result->seeds, result->seed_count);
}

weft_status track_stream_result(track_stream *stream, track_result *result) {
    weft_table *const *tables = stream->workspace.tables;
    const labels_const_view labels = labels_const_view_of(tables[TABLE_HOST_LABELS]);
    const points_const_view points = points_const_view_of(tables[TABLE_HOST_POINTS]);
    const seeds_const_view seeds = seeds_const_view_of(tables[TABLE_HOST_SEEDS]);
    const size_t cell_count = stream->input->from_hits ? 0 : weft_rows(labels);
    const size_t id_count = stream->input->row_count;

    track_result *own = &stream->result;
    own->points = with_room(own->points, &stream->point_room, weft_rows(points), sizeof(track_point));
    own->seeds = with_room(own->seeds, &stream->seed_room, weft_rows(seeds), sizeof(track_seed));
    own->cell_points = with_room(own->cell_points, &stream->cell_room, id_count, sizeof(uint32_t));
    if (!own->points || !own->seeds || !own->cell_points)
        return track_stream_reset_on_failure(stream, WEFT_ERROR_MEMORY);
    /* Until it gets the labels, `cell_points` is the sorts' scratch. */
    take_points(own, points, own->cell_points, id_count);
    take_seeds(own, seeds, own->cell_points, id_count);
    for (size_t cell = 0; cell < cell_count; cell++)
        own->cell_points[cell] = (uint32_t)weft_at(labels, parent, cell);
    *result = *own;
    return WEFT_OK;
}
