#include "fitting.h"

#include "fit.kernel.c" /* NOLINT(bugprone-suspicious-include): this declares the kernel */
#include "track/base/array.h"
#include "track/base/tables.h"
#include "track/clusters/clusters.h"
#include "track/detector/apparatus_stage.h"

#include <stdlib.h>

static weft_status reserve_fit(const track_context *context) {
    return track_reserve_download(context, &tracks_schema, TRACK_CAPACITY(context, found_tracks), 0);
}

static weft_status queue_fit(const track_context *context) {
    return WEFT_LAUNCH(
        context->queue, fit_tracks, weft_cover(TRACK_CAPACITY(context, found_tracks)),
        .apparatus = track_apparatus_on_device(context), .hits = TRACK_CONST_VIEW(context, measurements),
        .found = TRACK_CONST_VIEW(context, found_tracks), .tracks = TRACK_VIEW(context, tracks));
}

typedef struct point_on_track {
    uint32_t track_id, spacepoint;
    float distance2; /* from where the track leaves the beam, which grows along its flight */
} point_on_track;

static int compare_points(const void *first, const void *second) {
    const point_on_track *left = first, *right = second;
    return left->track_id != right->track_id     ? TRACK_COMPARE(left->track_id, right->track_id)
           : left->distance2 != right->distance2 ? TRACK_COMPARE(left->distance2, right->distance2)
                                                 : TRACK_COMPARE(left->spacepoint, right->spacepoint);
}

/* Each point's track comes to the host anyway, so the tracks' lists are made from that and cost no copy. */
static size_t list_points(point_on_track *list, const track_context *context, const weft_table *spacepoints) {
    const weft_track_spacepoints_const_view points = weft_track_spacepoints_const_view_of(spacepoints);
    const tracks_view tracks = TRACK_HOST_VIEW(context, tracks);
    const uint32_t *point_tracks = track_table_words(track_table_on_host(context, &point_tracks_schema));
    const uint32_t *rows = track_spacepoint_rows(context);
    size_t count = 0;
    for (uint64_t point = 0; point < weft_rows(points); point++) {
        const uint32_t id = point_tracks[point], row = rows[point];
        if (id)
            list[count++] =
                (point_on_track){id, row,
                                 squared(weft_at(points, x, row)) + squared(weft_at(points, y, row)) +
                                     squared(weft_at(points, z, row) - weft_at(tracks, z0, id - 1))};
    }
    qsort(list, count, sizeof *list, compare_points);
    return count;
}

static weft_status append_tracks(weft_table *table, uint64_t track_count, const point_on_track *list,
                                 size_t count) {
    const point_on_track *point = list;
    for (uint64_t id = 1; id <= track_count; id++) {
        WEFT_TRY(weft_track_tracks_append(table, &(weft_track_tracks_row){0}));
        for (; point < list + count && point->track_id == id; point++)
            WEFT_TRY(weft_table_append_values(table, "spacepoints", &point->spacepoint,
                                              sizeof point->spacepoint, 1));
    }
    return WEFT_OK;
}

/* With the right conditions, about one track in ten is that bad. */
static void warn_of_bad_fits(const track_context *context) {
    const uint64_t least_tracks = 50;
    const float bad_chi2 = 2; /* for each degree of freedom */
    const tracks_view tracks = TRACK_HOST_VIEW(context, tracks);
    uint64_t bad = 0;
    for (uint64_t row = 0; row < weft_rows(tracks); row++)
        bad += weft_at(tracks, chi2, row) > bad_chi2 * (float)weft_at(tracks, ndf, row);
    if (weft_rows(tracks) >= least_tracks && 2 * bad > weft_rows(tracks))
        track_give_warning(
            context->warner,
            "%.0f%% of the tracks have chi2 / ndf above %g, so their errors are too small; check the "
            "field, layer_material and hit_error",
            100.0 * (double)bad / (double)weft_rows(tracks), (double)bad_chi2);
}

static weft_status present_tracks(const track_context *context, weft_track_result *result) {
    const weft_table *fits = track_table_on_host(context, &tracks_schema);
    const weft_table *spacepoints = weft_track_result_table(result, "spacepoints");
    warn_of_bad_fits(context);
    weft_table *table = NULL;
    WEFT_TRY(track_result_add(result, "tracks", &weft_track_tracks_schema, 0, &table));
    point_on_track *list = track_allocate(track_table_rows(spacepoints), sizeof *list);
    const weft_status status =
        list ? append_tracks(table, track_table_rows(fits), list, list_points(list, context, spacepoints))
             : WEFT_ERROR_MEMORY;
    free(list);
    if (status == WEFT_OK)
        track_table_gather(table, fits, NULL);
    return status;
}

const track_stage track_fitting_stage = {
    .name = "fitting", .reserve = reserve_fit, .queue = queue_fit, .present = present_tracks};
