#include "planning.h"

#include "pairings.h"
#include "routes.h"
#include "track/base/array.h"
#include "track/base/error.h"
#include "track/base/tables.h"
#include "track/base/units.h"
#include "track/detector/apparatus_stage.h"

#include <math.h>
#include <stdlib.h>

/* A search's window, in sigmas, over the square root of the cut on chi2. */
static const double WINDOW_OVER_GATE = 0.8;
/* Displaced tracks are rarer than those from the beam by these log-odds, and their z0 spreads over this part
 * of a pass's range. */
static const float DISPLACED_COST = 2;
static const double MAX_Z0_SPREADS = 5.5;
/* The most log-odds that the way back is likely to gain on each layer inside the seed, and from overlapping
 * modules on the seed's own layers. */
static const double INNER_LAYER_GAIN = 6, SEED_OVERLAP_GAIN = 4;

static pass_cuts cuts_of_pass(const track_pass *pass, const track_finding_settings *settings,
                              const track_apparatus *apparatus) {
    const bool third_is_outside = pass->third > pass->outer, is_displaced = pass->max_d0 > 0;
    const int layers_inside = (third_is_outside ? pass->inner : pass->third) - 1;
    return (pass_cuts){
        .max_curvature = (float)(apparatus->central_bending / pass->min_pt),
        .beam_z = apparatus->beam.z,
        .max_z0 = (float)pass->max_z0,
        .z0_spread = is_displaced ? (float)(pass->max_z0 / MAX_Z0_SPREADS) : apparatus->beam.length,
        .origin_cost = is_displaced ? DISPLACED_COST : 0,
        .max_d0 = (float)pass->max_d0,
        .third_is_outside = third_is_outside,
        .max_seed_chi2 = (float)settings->max_seed_chi2,
        .min_seed_odds = (float)pass->min_seed_odds,
        .min_retry_odds = (float)pass->min_retry_odds,
        .min_outward_odds =
            (float)(pass->min_track_odds - INNER_LAYER_GAIN * layers_inside - SEED_OVERLAP_GAIN),
        .min_track_odds = (float)pass->min_track_odds};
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

/* A pass that needs more layers than the detector has is left out, and so is a round with no other. */
static weft_status plan_rounds(const track_context *context, const track_apparatus *apparatus,
                               weft_table *pass_table, weft_table *pairing_table) {
    finding_plan *plan = context->shared;
    const track_finding_settings *settings = &context->settings->finding;
    track_passes passes;
    WEFT_TRY(track_passes_for(&passes, settings, apparatus->beam.length,
                              apparatus->central_bending / TRACK_GEV_PER_MM_AND_TESLA,
                              track_central_depth(apparatus)));
    planned_round *round = NULL;
    for (int32_t number = 0; number < passes.count; number++) {
        const track_pass *pass = &passes.pass[number];
        const int32_t first = (int32_t)track_table_rows(pairing_table);
        WEFT_TRY(planned_passes_append(pass_table,
                                       &(planned_passes_row){cuts_of_pass(pass, settings, apparatus)}));
        WEFT_TRY(track_add_pairings(pairing_table, apparatus, pass, number));
        const int32_t count = (int32_t)track_table_rows(pairing_table) - first;
        if (!pass->shares_round)
            round = NULL;
        if (count == 0)
            continue;
        if (!round) {
            round = &plan->round[plan->round_count++];
            round->first_pairing = first;
        }
        round->pairing_count += count;
        round->has_retry |= isfinite(pass->min_retry_odds) != 0;
    }
    if (plan->round_count == 0)
        return track_refuse("no straight track from the beam crosses enough of the %d selected layers for "
                            "any pass; finding needs three at least",
                            apparatus->layers.count);
    WEFT_TRY(track_add_constant(context, pass_table));
    return track_add_constant(context, pairing_table);
}

static weft_status plan_routes(const track_context *context, const track_layers *layers) {
    weft_table *table = NULL;
    WEFT_TRY(track_table_create(&routes_schema, (uint64_t)layers->count * ROUTES_PER_LAYER, &table));
    const routes_view routes = routes_view_of(table);
    track_plan_routes(&weft_at(routes, layers, 0), layers);
    const weft_status status = track_add_constant(context, table);
    weft_table_destroy(NULL, table);
    return status;
}

static weft_status plan_for(const track_context *context, const track_apparatus *apparatus) {
    finding_plan *plan = context->shared;
    const track_finding_settings *settings = &context->settings->finding;
    plan->layer_count = apparatus->layers.count;
    plan->growing = cuts_of_following(settings, settings->max_hit_chi2, settings->residual_tails);
    plan->extending = cuts_of_following(settings, settings->max_extension_chi2, settings->residual_tails / 2);
    plan->extending.is_extension = true;
    plan->extending.fills_holes = track_fills_holes(settings);
    plan->max_kink = (float)track_max_kink(settings);

    weft_table *passes = NULL, *pairings = NULL;
    weft_status status = track_table_create(&planned_passes_schema, 0, &passes);
    if (status == WEFT_OK)
        status = track_table_create(&pairings_schema, 0, &pairings);
    if (status == WEFT_OK)
        status = plan_rounds(context, apparatus, passes, pairings);
    weft_table_destroy(NULL, passes);
    weft_table_destroy(NULL, pairings);
    WEFT_TRY(status);
    return plan_routes(context, &apparatus->layers);
}

weft_status track_plan_finding(const track_context *context) {
    finding_plan *plan = context->shared;
    plan->apparatus = track_apparatus_on_device(context);
    track_apparatus *apparatus = track_allocate(1, sizeof *apparatus);
    if (!apparatus)
        return WEFT_ERROR_MEMORY;
    weft_status status = WEFT_DOWNLOAD(context->queue, apparatus, plan->apparatus, 1);
    if (status == WEFT_OK)
        status = plan_for(context, apparatus);
    free(apparatus);
    return status;
}
