/* The finding as a stage: its plan, the sizes of its tables, and its launches. */
#include "finding.h"

#include "kernels.h"
#include "pairings.h"
#include "track/base/array.h"
#include "track/base/error.h"
#include "track/base/tables.h"
#include "track/detector/apparatus_stage.h"

#include <math.h>
#include <stdlib.h>
#include <weft/algorithms.h>

/* A search's window, in sigmas, over the square root of the cut on chi2. */
static const double WINDOW_OVER_GATE = 0.8;
/* Displaced tracks are rarer than those from the beam by these log-odds, and their z0 spreads over this part
 * of a pass's range. */
static const float DISPLACED_COST = 2;
static const double MAX_Z0_SPREADS = 5.5;
/* A seed that lost an auction is grown only if its log-odds are this far above the pass's least. Those below
 * are most of a displaced pass's seeds, and next to none of its tracks. */
static const float SECOND_CHOICE_MARGIN = 1;

typedef struct planned_pass {
    pass_cuts seeding;
    follow_cuts following;
    int32_t first_pairing, pairing_count;
} planned_pass;

/* For all streams. */
typedef struct finding_plan {
    const track_apparatus *apparatus; /* on the device */
    int layer_count, pass_count;
    planned_pass pass[TRACK_MAX_PASSES];
    follow_cuts extending;
} finding_plan;

/* For one stream: the capacities that only an event itself can tell. */
typedef struct finding_sizes {
    uint64_t seeds, candidates, tracks;
} finding_sizes;

static pass_cuts cuts_of_pass(const track_pass *pass, const track_finding_settings *settings,
                              const track_apparatus *apparatus) {
    const bool third_is_outside = pass->third > pass->outer;
    return (pass_cuts){.max_curvature = (float)(apparatus->central_bending / pass->min_pt),
                       .max_z0 = (float)pass->max_z0,
                       .beam_z = apparatus->beam.z,
                       .z0_spread =
                           pass->max_d0 > 0 ? (float)(pass->max_z0 / MAX_Z0_SPREADS) : apparatus->beam.length,
                       .origin_cost = pass->max_d0 > 0 ? DISPLACED_COST : 0,
                       .max_d0 = (float)pass->max_d0,
                       .max_seed_chi2 = (float)settings->max_seed_chi2,
                       .min_seed_odds = (float)pass->min_seed_odds,
                       .third_is_outside = third_is_outside};
}

static follow_cuts cuts_of_following(const track_finding_settings *settings, double max_chi2,
                                     double tail_freedom) {
    return (follow_cuts){.max_chi2 = (float)max_chi2,
                         .window_sigmas = (float)(WINDOW_OVER_GATE * sqrt(max_chi2)),
                         .tail_freedom = (float)tail_freedom,
                         .hole_cost = (float)settings->hole_cost,
                         .stop_cost = (float)settings->stop_cost,
                         .max_drop = (float)settings->max_odds_drop,
                         .max_holes = settings->max_holes};
}

static follow_cuts cuts_of_growing(const track_pass *pass, const track_finding_settings *settings) {
    /* The way back can gain about 6 on each layer inside the seed, and 4 from overlapping modules. */
    const int layers_inside = (pass->third < pass->inner ? pass->third : pass->inner) - 1;
    follow_cuts cuts = cuts_of_following(settings, settings->max_hit_chi2, settings->residual_tails);
    cuts.min_odds = (float)pass->min_track_odds;
    cuts.min_outward_odds = cuts.min_odds - (float)(6 * layers_inside + 4);
    return cuts;
}

static weft_status plan_passes(const track_context *context, const track_apparatus *apparatus,
                               weft_table *table) {
    finding_plan *plan = context->shared;
    const track_finding_settings *settings = &context->settings->finding;
    track_passes passes;
    WEFT_TRY(track_passes_for(&passes, settings, apparatus->beam.length, track_central_depth(apparatus)));
    for (const track_pass *pass = passes.pass; pass < passes.pass + passes.count; pass++) {
        const int32_t first = (int32_t)track_table_rows(table);
        WEFT_TRY(track_add_pairings(table, apparatus, pass));
        const int32_t count = (int32_t)track_table_rows(table) - first;
        if (count > 0)
            plan->pass[plan->pass_count++] = (planned_pass){cuts_of_pass(pass, settings, apparatus),
                                                            cuts_of_growing(pass, settings), first, count};
    }
    if (plan->pass_count == 0)
        return track_refuse("no straight track from the beam crosses enough of the %d selected layers for "
                            "any pass; finding needs three at least",
                            apparatus->layers.count);
    plan->layer_count = apparatus->layers.count;
    plan->extending = cuts_of_following(settings, settings->max_extension_chi2, settings->residual_tails / 2);
    plan->extending.is_extension = true;
    return track_add_constant(context, table);
}

static weft_status open_finding(const track_context *context) {
    finding_plan *plan = context->shared;
    plan->apparatus = track_apparatus_on_device(context);
    track_apparatus *apparatus = track_allocate(1, sizeof *apparatus);
    weft_table *table = NULL;
    weft_status status =
        apparatus ? WEFT_DOWNLOAD(context->queue, apparatus, plan->apparatus, 1) : WEFT_ERROR_MEMORY;
    if (status == WEFT_OK)
        status = track_table_create(&pairings_schema, 0, &table);
    if (status == WEFT_OK)
        status = plan_passes(context, apparatus, table);
    weft_table_destroy(NULL, table);
    free(apparatus);
    return status;
}

static weft_status reserve_finding(const track_context *context) {
    const finding_plan *plan = context->shared;
    finding_sizes *sizes = context->state;
    const uint64_t points = TRACK_CAPACITY(context, points), layers = (uint64_t)plan->layer_count;
    /* Enough for the usual event, so that few have to be run twice. */
    track_grow(&sizes->seeds, 256 + points / 3);
    track_grow(&sizes->candidates, 64 + points / 20);
    track_grow(&sizes->tracks, 64 + points / 12);
    const struct {
        const weft_schema *schema;
        uint64_t rows;
    } tables[] = {{&layer_ranks_schema, points},
                  {&measurements_schema, points},
                  {&hit_claims_schema, points},
                  {&point_tracks_schema, points},
                  {&layer_grids_schema, layers},
                  {&grid_cells_schema, CELLS_PER_HIT * points + SPARE_CELLS_PER_LAYER * layers},
                  {&grid_entries_schema, ENTRIES_PER_HIT * points},
                  {&pass_seeds_schema, sizes->seeds},
                  {&candidates_schema, sizes->candidates},
                  {&winners_schema, sizes->tracks},
                  {&loose_stops_schema, sizes->tracks},
                  {&loose_starts_schema, sizes->tracks},
                  {&winner_order_schema, sizes->tracks}};
    for (size_t i = 0; i < TRACK_COUNT_OF(tables); i++)
        WEFT_TRY(track_reserve(context, tables[i].schema, tables[i].rows, 0));
    WEFT_TRY(track_reserve(context, &found_tracks_schema, sizes->tracks, points));
    return track_reserve_download(context, &finding_status_schema, 0, 0);
}

#define EVENT_HITS_ARGUMENTS(context, plan)                                                          \
    .apparatus = (plan)->apparatus, .measurements = TRACK_CONST_VIEW(context, measurements),         \
    .grids = TRACK_CONST_VIEW(context, layer_grids), .cells = TRACK_CONST_VIEW(context, grid_cells), \
    .entries = TRACK_CONST_VIEW(context, grid_entries)

/* A grid with a lane for each row that a table can hold. */
#define LANE_FOR_EACH(context, table) weft_cover(TRACK_CAPACITY(context, table))

static weft_status queue_measurements(const track_context *context) {
    const finding_plan *plan = context->shared;
    const uint64_t points = TRACK_CAPACITY(context, points);
    WEFT_TRY(WEFT_LAUNCH(
        context->queue, begin_finding, weft_blocks(1), .status = TRACK_VIEW(context, finding_status),
        .grids = TRACK_VIEW(context, layer_grids), .candidates = TRACK_VIEW(context, candidates),
        .winners = TRACK_VIEW(context, winners), .stops = TRACK_VIEW(context, loose_stops),
        .starts = TRACK_VIEW(context, loose_starts), .order = TRACK_VIEW(context, winner_order)));
    WEFT_TRY(WEFT_LAUNCH(
        context->queue, count_layer_hits, weft_cover_blocks(points / MEASURE_CHUNK + 1),
        .sensors = TRACK_CONST_VIEW(context, sensors), .points = TRACK_CONST_VIEW(context, points),
        .ranks = TRACK_VIEW(context, layer_ranks), .point_tracks = TRACK_VIEW(context, point_tracks),
        .grids = TRACK_VIEW(context, layer_grids)));
    return WEFT_LAUNCH(
        context->queue, make_measurements, weft_cover(points + TRACK_MAX_LAYERS),
        .apparatus = plan->apparatus, .sensors = TRACK_CONST_VIEW(context, sensors),
        .points = TRACK_CONST_VIEW(context, points), .variances = TRACK_CONST_VIEW(context, variances),
        .ranks = TRACK_CONST_VIEW(context, layer_ranks), .grids = TRACK_VIEW(context, layer_grids),
        .entries = TRACK_VIEW(context, grid_entries), .measurements = TRACK_VIEW(context, measurements),
        .claims = TRACK_VIEW(context, hit_claims));
}

static weft_status queue_grids(const track_context *context) {
    const finding_plan *plan = context->shared;
    return WEFT_LAUNCH(context->queue, sort_free_hits, weft_blocks((uint32_t)plan->layer_count),
                       .apparatus = plan->apparatus, .claims = TRACK_CONST_VIEW(context, hit_claims),
                       .entries = TRACK_VIEW(context, grid_entries), .cells = TRACK_VIEW(context, grid_cells),
                       .grids = TRACK_VIEW(context, layer_grids), .seeds = TRACK_VIEW(context, pass_seeds),
                       .status = TRACK_VIEW(context, finding_status));
}

static weft_status queue_seeds(const track_context *context, const planned_pass *pass, int32_t auction) {
    const finding_plan *plan = context->shared;
    const uint32_t blocks = (uint32_t)(TRACK_CAPACITY(context, points) / POINTS_PER_SEED_BLOCK + 1);
    return WEFT_LAUNCH(context->queue, find_seeds, weft_blocks_3d(blocks, (uint32_t)pass->pairing_count, 1),
                       EVENT_HITS_ARGUMENTS(context, plan), .pairings = TRACK_CONST_VIEW(context, pairings),
                       .seeds = TRACK_VIEW(context, pass_seeds), .claims = TRACK_VIEW(context, hit_claims),
                       .status = TRACK_VIEW(context, finding_status), .pass = pass->seeding,
                       .tail_freedom = pass->following.tail_freedom, .first_pairing = pass->first_pairing,
                       .auction = auction);
}

static weft_status queue_following(const track_context *context, weft_table *candidates, follow_cuts cuts,
                                   int32_t auction) {
    const finding_plan *plan = context->shared;
    return WEFT_LAUNCH(context->queue, follow_candidates, weft_cover(weft_table_capacity(candidates)),
                       EVENT_HITS_ARGUMENTS(context, plan), .candidates = candidates_view_of(candidates),
                       .claims = TRACK_VIEW(context, hit_claims),
                       .status = TRACK_VIEW(context, finding_status), .cuts = cuts, .auction = auction);
}

/* Grows the winners of the seeds' auction, or with 0 for that the other seeds, and lets the candidates
 * compete. */
static weft_status queue_candidates(const track_context *context, const planned_pass *pass,
                                    int32_t seed_auction, int32_t auction) {
    const finding_plan *plan = context->shared;
    const finding_status_view status = TRACK_VIEW(context, finding_status);
    WEFT_TRY(
        WEFT_LAUNCH(context->queue, choose_seeds, LANE_FOR_EACH(context, pass_seeds),
                    .apparatus = plan->apparatus, .measurements = TRACK_CONST_VIEW(context, measurements),
                    .claims = TRACK_CONST_VIEW(context, hit_claims), .seeds = TRACK_VIEW(context, pass_seeds),
                    .candidates = TRACK_VIEW(context, candidates), .status = status,
                    .min_odds = pass->seeding.min_seed_odds + SECOND_CHOICE_MARGIN, .auction = seed_auction));
    WEFT_TRY(queue_following(context, track_table(context, &candidates_schema), pass->following, auction));
    return WEFT_LAUNCH(context->queue, claim_hits, LANE_FOR_EACH(context, candidates),
                       .candidates = TRACK_VIEW(context, candidates), .winners = TRACK_VIEW(context, winners),
                       .claims = TRACK_VIEW(context, hit_claims), .status = status, .auction = auction);
}

static weft_status queue_joining(const track_context *context, int32_t auction) {
    const finding_plan *plan = context->shared;
    const weft_grid grid = LANE_FOR_EACH(context, winners);
    const join_halves_arguments joining = {.apparatus = plan->apparatus,
                                           .winners = TRACK_VIEW(context, winners),
                                           .stops = TRACK_VIEW(context, loose_stops),
                                           .starts = TRACK_VIEW(context, loose_starts),
                                           .max_kink = (float)context->settings->finding.max_kink};
    WEFT_TRY(WEFT_LAUNCH(context->queue, list_loose_ends, grid,
                         .claims = TRACK_CONST_VIEW(context, hit_claims), .winners = joining.winners,
                         .stops = joining.stops, .starts = joining.starts,
                         .status = TRACK_CONST_VIEW(context, finding_status), .auction = auction));
    if (joining.max_kink == 0)
        return WEFT_OK;
    WEFT_TRY(weft_launch(context->queue, &match_loose_ends_kernel, grid, &joining, sizeof joining));
    return weft_launch(context->queue, &join_halves_kernel, grid, &joining, sizeof joining);
}

static weft_status queue_ordering(const track_context *context) {
    weft_table *order = track_table(context, &winner_order_schema);
    WEFT_TRY(weft_table_clear(context->queue, track_table(context, &found_tracks_schema)));
    WEFT_TRY(WEFT_LAUNCH(context->queue, settle_tracks, LANE_FOR_EACH(context, winners),
                         .measurements = TRACK_CONST_VIEW(context, measurements),
                         .winners = TRACK_VIEW(context, winners), .order = winner_order_view_of(order),
                         .status = TRACK_VIEW(context, finding_status)));
    weft_span ids, rows;
    WEFT_TRY(weft_table_span(order, "least_id", &ids));
    WEFT_TRY(weft_table_span(order, "winner", &rows));
    WEFT_TRY(weft_sort_pairs(context->queue, ids, rows, ids, rows, NULL));
    return WEFT_LAUNCH(context->queue, list_tracks, LANE_FOR_EACH(context, winners),
                       .winners = TRACK_CONST_VIEW(context, winners),
                       .measurements = TRACK_CONST_VIEW(context, measurements),
                       .point_tracks = TRACK_VIEW(context, point_tracks),
                       .order = winner_order_const_view_of(order),
                       .found = TRACK_VIEW(context, found_tracks));
}

static weft_status queue_finding(const track_context *context) {
    const finding_plan *plan = context->shared;
    int32_t auction = 0;
    WEFT_TRY(queue_measurements(context));
    for (const planned_pass *pass = plan->pass; pass < plan->pass + plan->pass_count; pass++) {
        const int32_t seed_auction = ++auction;
        WEFT_TRY(queue_grids(context));
        WEFT_TRY(queue_seeds(context, pass, seed_auction));
        WEFT_TRY(queue_candidates(context, pass, seed_auction, ++auction));
        WEFT_TRY(queue_candidates(context, pass, 0, ++auction));
    }
    auction++;
    if (plan->extending.max_chi2 > 0) {
        WEFT_TRY(queue_grids(context));
        WEFT_TRY(queue_following(context, track_table(context, &winners_schema), plan->extending, auction));
    }
    WEFT_TRY(queue_joining(context, auction));
    WEFT_TRY(queue_ordering(context));
    return track_queue_download(context, &finding_status_schema);
}

static weft_status review_finding(const track_context *context, bool *again) {
    finding_sizes *sizes = context->state;
    const finding_status_view status = TRACK_HOST_VIEW(context, finding_status);
    const bool has_too_many_combinations = weft_scalar(status, combinations) > MAX_COMBINATIONS;
    if (has_too_many_combinations || weft_scalar(status, seed_demand) > MAX_SEEDS)
        return track_fail(WEFT_ERROR_RANGE,
                          "the event is too crowded to find tracks in: one pass would %s than the limit of "
                          "%d; look for noisy "
                          "modules or repeated hits, or narrow the passes",
                          has_too_many_combinations ? "try more combinations of hits" : "make more seeds",
                          has_too_many_combinations ? MAX_COMBINATIONS : MAX_SEEDS);
    *again = track_grow(&sizes->seeds, weft_scalar(status, seed_demand));
    *again |= track_grow(&sizes->candidates, weft_scalar(status, candidate_demand));
    *again |= track_grow(&sizes->tracks, weft_scalar(status, track_demand));
    return WEFT_OK;
}

const track_stage track_finding_stage = {.name = "finding",
                                         .shared_bytes = sizeof(finding_plan),
                                         .state_bytes = sizeof(finding_sizes),
                                         .open = open_finding,
                                         .reserve = reserve_finding,
                                         .queue = queue_finding,
                                         .review = review_finding};
