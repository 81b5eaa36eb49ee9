#include "field_map.h"

#include "track/base/array.h"
#include "track/io/csv/reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { R, Z, RADIAL, AXIAL };
static const track_column columns[] = {TRACK_REAL_COLUMN("r"), TRACK_REAL_COLUMN("z"),
                                       TRACK_REAL_COLUMN("br"), TRACK_REAL_COLUMN("bz")};
static const double MOST_TESLA = 100;

static weft_status take_point(void *context, const track_csv *csv, const track_value *values) {
    track_field_map *map = context;
    if (values[R].real < 0)
        return TRACK_REFUSE(csv, R, "%g is negative", values[R].real);
    for (size_t column = RADIAL; column <= AXIAL; column++)
        if (fabs(values[column].real) > MOST_TESLA)
            return TRACK_REFUSE(csv, column, "%g is over the limit of %g; give the field in tesla",
                                values[column].real, MOST_TESLA);
    /* Adding zero turns -0 into 0, as a spreadsheet would. */
    const track_field_point point = {values[R].real + 0.0, values[Z].real + 0.0, values[RADIAL].real + 0.0,
                                     values[AXIAL].real + 0.0};
    return TRACK_APPEND(map->points, map->point_count, point);
}

static int compare_points(const void *first, const void *second) {
    const track_field_point *one = first, *other = second;
    return one->z != other->z ? TRACK_COMPARE(one->z, other->z) : TRACK_COMPARE(one->r, other->r);
}

/* The points at the lowest z show which radii every other z must have. */
static weft_status check_grid(track_field_map *map, const char *path) {
    const track_field_point *points = map->points;
    while (map->r_count < map->point_count && points[map->r_count].z == points[0].z)
        map->r_count++;
    if (map->r_count < 2 || map->r_count == map->point_count)
        return track_refuse("%s: a field map needs at least two values of r, each at two values of z", path);
    for (size_t i = 1; i < map->point_count; i++)
        if (compare_points(&points[i - 1], &points[i]) == 0)
            return track_refuse("%s: the point r = %g, z = %g is repeated", path, points[i].r, points[i].z);
    for (size_t i = map->r_count; i < map->point_count || i % map->r_count; i++) {
        const double r = points[i % map->r_count].r, z = points[i - i % map->r_count].z;
        if (i == map->point_count || points[i].r != r || points[i].z != z)
            return track_refuse("%s: the points do not fill a grid; z = %g has other values of r than z = %g",
                                path, z, points[0].z);
    }
    return WEFT_OK;
}

weft_status track_field_map_read(track_field_map *map, const char *path) {
    WEFT_TRY(track_csv_read(path, columns, TRACK_COUNT_OF(columns), take_point, map));
    if (map->point_count)
        qsort(map->points, map->point_count, sizeof *map->points, compare_points);
    WEFT_TRY(check_grid(map, path));
    (void)snprintf(map->path, sizeof map->path, "%s", path);
    return WEFT_OK;
}

weft_status track_field_map_copy(track_field_map *target, const track_field_map *source) {
    *target = *source;
    if (source->points)
        target->points = track_duplicate(source->points, source->point_count, sizeof *source->points);
    return target->points || !source->points ? WEFT_OK : WEFT_ERROR_MEMORY;
}

void track_field_map_free(track_field_map *map) {
    free(map->points);
    *map = (track_field_map){0};
}

/* Where a value lies on an axis of the grid: after line number `index`, by `share` of the way to the next. */
typedef struct grid_place {
    size_t index;
    double share;
} grid_place;

static double line_at(const track_field_map *map, bool is_z, size_t index) {
    return is_z ? map->points[index * map->r_count].z : map->points[index].r;
}

static grid_place place_on(const track_field_map *map, bool is_z, double value) {
    size_t low = 0, high = (is_z ? map->point_count / map->r_count : map->r_count) - 1;
    while (high - low > 1) {
        const size_t probe = (low + high) / 2;
        *(line_at(map, is_z, probe) <= value ? &low : &high) = probe;
    }
    const double start = line_at(map, is_z, low);
    return (grid_place){low, fmin(fmax((value - start) / (line_at(map, is_z, high) - start), 0), 1)};
}

static bool is_mirrored(const track_field_map *map) {
    return map->points[0].z == 0;
}

track_field_point track_field_map_at(const track_field_map *map, double r, double z) {
    const double side = is_mirrored(map) && z < 0 ? -1 : 1;
    const grid_place outwards = place_on(map, false, r), along = place_on(map, true, side * z);
    track_field_point sum = {r, z, 0, 0};
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t r_step = corner % 2, z_step = corner / 2;
        const track_field_point *point =
            &map->points[(along.index + z_step) * map->r_count + outwards.index + r_step];
        const double weight =
            (r_step ? outwards.share : 1 - outwards.share) * (z_step ? along.share : 1 - along.share);
        sum.radial += weight * side * point->radial;
        sum.axial += weight * point->axial;
    }
    return sum;
}

track_field_point track_field_map_reach(const track_field_map *map) {
    const track_field_point *last = &map->points[map->point_count - 1];
    return (track_field_point){.r = last->r,
                               .z = is_mirrored(map) ? last->z : fmin(last->z, -map->points[0].z)};
}
