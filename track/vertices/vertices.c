#include "vertices.h"

#include "beam_check.h"
#include "density.kernel.c" /* NOLINT(bugprone-suspicious-include): these declare the kernels */
#include "track/base/tables.h"
#include "vertices.kernel.c" /* NOLINT(bugprone-suspicious-include) */

#include <math.h>

/* Vertices are looked for within this many beam lengths of the beam's middle, and at least this far, in mm.
 */
static const double BEAM_LENGTHS = 5, LEAST_REACH = 275;

const track_setting track_vertex_setting_list[] = {
    TRACK_REAL(track_vertex_settings, beam_width, 0.015, 1e-4, 10,
               "the spread of the collisions in x and in y, mm"),
    TRACK_REAL(track_vertex_settings, vertex_max_z_error, 0.5, 1e-3, 20,
               "vertices are fitted to the tracks with a smaller error in z, mm"),
    TRACK_REAL(track_vertex_settings, vertex_min_significance, 2, 0, 1e4,
               "the log-likelihood that a vertex must add to that of its neighbours"),
    {0},
};

static vertex_cuts cuts_of(const track_settings *settings) {
    const track_conditions *conditions = &settings->conditions;
    const double reach = fmax(BEAM_LENGTHS * conditions->beam_length, LEAST_REACH);
    return (vertex_cuts){.beam_x = (float)conditions->beam_x,
                         .beam_y = (float)conditions->beam_y,
                         .beam_width = (float)settings->vertices.beam_width,
                         .first_z = (float)(conditions->beam_z - reach),
                         .bin_width = (float)(2 * reach / VERTEX_BINS),
                         .max_z_error = (float)settings->vertices.vertex_max_z_error,
                         .min_significance = (float)settings->vertices.vertex_min_significance};
}

typedef struct vertex_state {
    bool has_cleared_density; /* from then on each event leaves it clear, unless it fails */
} vertex_state;

static weft_status reserve_density(const track_context *context) {
    vertex_state *state = context->state;
    WEFT_TRY(track_reserve(context, &beam_density_schema, VERTEX_BINS, 0));
    if (state->has_cleared_density && !track_table_is_new(context, &beam_density_schema))
        return WEFT_OK;
    weft_column heights;
    WEFT_TRY(weft_table_column(track_table(context, &beam_density_schema), "height", &heights));
    WEFT_TRY(weft_fill(context->queue, heights.first, 0, VERTEX_BINS * sizeof(uint32_t)));
    state->has_cleared_density = true;
    return WEFT_OK;
}

/* No event can outgrow these sizes, so the stage has nothing to review. */
static weft_status reserve_vertices(const track_context *context) {
    const uint64_t track_count = TRACK_CAPACITY(context, tracks);
    WEFT_TRY(track_reserve(context, &beam_lines_schema, track_count, 0));
    WEFT_TRY(reserve_density(context));
    WEFT_TRY(track_reserve(context, &beam_segments_schema, VERTEX_SEGMENTS, 0));
    WEFT_TRY(track_reserve(context, &vertex_candidates_schema, VERTEX_MAX_CANDIDATES, 0));
    return track_reserve_download(context, &vertices_schema, track_count / 2 + 1, 0);
}

static weft_status queue_vertices(const track_context *context) {
    const vertex_cuts cuts = cuts_of(context->settings);
    const tracks_view tracks = TRACK_VIEW(context, tracks);
    const beam_lines_view lines = TRACK_VIEW(context, beam_lines);
    const beam_density_view density = TRACK_VIEW(context, beam_density);
    const beam_segments_view segments = TRACK_VIEW(context, beam_segments);
    const vertex_candidates_view candidates = TRACK_VIEW(context, vertex_candidates);
    WEFT_TRY(WEFT_LAUNCH(context->queue, add_beam_density, weft_cover(TRACK_CAPACITY(context, tracks)),
                         .tracks = tracks_as_const(tracks), .lines = lines, .density = density,
                         .cuts = cuts));
    WEFT_TRY(WEFT_LAUNCH(context->queue, fit_vertices, weft_blocks(VERTEX_SEGMENTS),
                         .density = beam_density_as_const(density), .lines = lines, .candidates = candidates,
                         .segments = segments, .cuts = cuts));
    WEFT_TRY(WEFT_LAUNCH(context->queue, number_vertices, weft_blocks(VERTEX_SEGMENTS),
                         .segments = beam_segments_as_const(segments), .lines = lines,
                         .candidates = candidates, .density = density, .tracks = tracks,
                         .vertices = TRACK_VIEW(context, vertices), .cuts = cuts));
    WEFT_TRY(track_queue_download(context, &tracks_schema));
    return track_queue_download(context, &vertices_schema);
}

static weft_status present_vertices(const track_context *context, weft_track_result *result) {
    const weft_table *found = track_table_on_host(context, &vertices_schema);
    weft_table *table = NULL;
    WEFT_TRY(
        track_result_add(result, "vertices", &weft_track_vertices_schema, track_table_rows(found), &table));
    track_table_gather(table, found, NULL);
    track_check_beam(context->warner, tracks_as_const(TRACK_HOST_VIEW(context, tracks)),
                     cuts_of(context->settings));
    return WEFT_OK;
}

const track_stage track_vertices_stage = {.name = "vertices",
                                          .state_bytes = sizeof(vertex_state),
                                          .reserve = reserve_vertices,
                                          .queue = queue_vertices,
                                          .present = present_vertices};
