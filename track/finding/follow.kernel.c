/*
 * Follows each candidate outwards and then inwards with a Kalman filter, and bids for its hits.
 *
 * A GPU gives each candidate a lane. A CPU takes a group of them through each statement together, so the
 * statements alternate between arithmetic, which it vectorises, and searches, whose reads of memory then
 * overlap.
 */
#include "bids.h"
#include "kernels.h"
#include "sweep.h"

/* Drops the hits that were taken since the grids were made. Fails if too little is left. */
WEFT_FUNCTION bool drop_taken_hits(WEFT_GLOBAL track_candidate *candidate, hit_claims_view claims,
                                   float min_odds) {
    const int32_t count = candidate->hit_count;
    int32_t kept = 0;
    if (!(candidate->log_odds >= min_odds))
        return false;
    for (int32_t i = 0; i < count; i++) {
        if (weft_at(claims, is_taken, candidate->hit[i])) {
            candidate->log_odds -= larger(candidate->gain[i], 0) + LOST_HIT_COST;
            continue;
        }
        weft_prefetch(&weft_at(claims, bid, candidate->hit[i]));
        candidate->hit[kept] = candidate->hit[i];
        candidate->layer[kept] = candidate->layer[i];
        kept++;
    }
    candidate->hit_count = kept;
    return 2 * kept > count && candidate->log_odds >= min_odds;
}

/* A grown candidate bids its log-odds for all its hits. An extended track bids for each new hit what it gains
 * from it. */
WEFT_FUNCTION void bid_for_hits(follow_candidates_arguments arg, WEFT_GLOBAL track_candidate *candidate) {
    if (!arg.cuts.is_extension && !drop_taken_hits(candidate, arg.claims, arg.cuts.min_odds))
        candidate->hit_count = 0;
    for (int32_t i = 0; i < candidate->hit_count; i++) {
        const int32_t hit = candidate->hit[i];
        if (!weft_at(arg.claims, is_taken, hit))
            place_bid(arg.claims, hit,
                      bid_of(arg.auction, arg.cuts.is_extension ? candidate->gain[i] : candidate->log_odds,
                             candidate->hash));
    }
}

/* The layer that a sweep is about to reach. */
typedef struct layer_ahead {
    track_layer layer;
    layer_grid grid;
} layer_ahead;

WEFT_FUNCTION layer_ahead look_ahead(const event_hits *event, int32_t layer) {
    const layer_ahead ahead = {*layer_at(event, layer), weft_at(event->grids, grid, layer)};
    return ahead;
}

/* Where the search starts, and what it competes with. */
typedef struct search_start {
    entry_run run;
    float log_chance;
} search_start;

WEFT_FUNCTION search_start start_search(const event_hits *event, int32_t layer,
                                        const layer_crossing *crossing) {
    const search_start start = {window_row(event, crossing->window, 0),
                                weft_at(event->grids, log_density, layer)[crossing->row] +
                                    crossing->log_area};
    weft_prefetch(&weft_at(event->entries, entry, 0) + start.run.first);
    weft_prefetch(&weft_at(event->entries, details, 0) + start.run.first);
    const entry_run last = window_row(event, crossing->window, crossing->window.rows - 1);
    weft_prefetch(&weft_at(event->entries, entry, 0) + last.first);
    weft_prefetch(&weft_at(event->entries, details, 0) + last.first);
    return start;
}

#define CANDIDATE(row) (&weft_at(arg.candidates, candidate, row))

WEFT_KERNEL_WITH(follow_candidates, block, arg, FOLLOW_LANES, weft_no_shared, unused) {
    const event_hits event = EVENT_HITS_OF(arg);
    const follow_cuts cuts = arg.cuts;
    const float axis_x = arg.apparatus->field.axis_x, axis_y = arg.apparatus->field.axis_y;
    const weft_index count = weft_scalar(arg.status, has_stopped) ? 0 : weft_rows(arg.candidates);
    WEFT_FOR(block, once, 1) {
        weft_scalar(arg.status, grown_count) = count;
    }
    WEFT_ROW_GROUPS(block, count) {
        WEFT_ROW_STATE(track_state, state);
        WEFT_ROW_STATE(sweep, progress);
        WEFT_ROW_STATE(track_step, step);
        WEFT_ROW_STATE(hit_list, hits);
        WEFT_ROW_STATE(layer_crossing, crossing);
        WEFT_ROW_STEPS(block, i, end, OUTER_END, ENDS) {
            const float direction = end == OUTER_END ? 1.0F : -1.0F;
            WEFT_EACH_ROW(block, i, progress, state)
                if (!begin_sweep(&progress, &state, CANDIDATE(i), &cuts, end))
                    weft_stop_steps(end);
            WEFT_ROW_STEPS(block, i, steps, 0, TRACK_MAX_LAYERS) {
                const bool is_in_seed = !cuts.is_extension && end == OUTER_END && steps < SEED_HITS;
                WEFT_EACH_ROW(block, i, progress, state, step, hits) {
                    step = next_step(&progress, &state.at, &arg.apparatus->layers, end);
                    if (step.layer == TRACK_NO_LAYER)
                        weft_stop_steps(steps);
                    else
                        enter_layer(&progress, &hits, CANDIDATE(i), &event, step.layer, end);
                }
                WEFT_ROW_FETCH(block, i, layer_ahead, ahead, look_ahead(&event, step.layer), step);
                WEFT_ROW_FETCH(
                    block, i, track_field_on_step, field,
                    track_field_along(&arg.apparatus->field, state.at.z, state.at.slope, step.path), state,
                    step);
                WEFT_ROW_STATE(layer_visit, visit);
                WEFT_EACH_ROW(block, i, state, step, ahead, field, visit) {
                    const track_jacobian jacobian =
                        track_advance_in(&state.at, &field, axis_x, axis_y, step.path);
                    track_transport_covariance(&state, &jacobian);
                    visit.material =
                        track_material_of(&state.at, &ahead.layer, slant_in(&state.at, &ahead.layer));
                }
                WEFT_ROW_STEPS(block, i, own, 0, hits.count, hits) {
                    WEFT_ROW_FETCH(block, i, track_measurement, hit, *hit_at(&event, hits.hit[0]), hits);
                    WEFT_EACH_ROW(block, i, state, visit, hits, hit) {
                        pop_hit(&hits);
                        add_own_hit(&state, &visit, &hit);
                    }
                }
                WEFT_ROW_STEPS(block, i, search, 0, progress.is_searching, progress) {
                    WEFT_EACH_ROW(block, i, state, ahead, visit, crossing)
                        crossing = crossing_of(&state, &ahead.layer, &ahead.grid, visit.material.phi_variance,
                                               cuts.window_sigmas);
                    WEFT_ROW_FETCH(block, i, search_start, start, start_search(&event, step.layer, &crossing),
                                   step, crossing);
                    WEFT_EACH_ROW(block, i, hits, crossing, start)
                        find_near_hits(&hits, &event, &crossing, start.run, &cuts);
                    WEFT_ROW_STEPS(block, i, near, 0, hits.count, hits) {
                        WEFT_ROW_FETCH(block, i, track_measurement, hit, *hit_at(&event, hits.hit[0]), hits);
                        WEFT_EACH_ROW(block, i, state, visit, hits, hit, crossing, start)
                            try_free_hit(&state, &visit, &hit, pop_hit(&hits), start.log_chance,
                                         crossing.expects_hit, &cuts);
                    }
                    WEFT_EACH_ROW(block, i, visit, crossing)
                        visit.is_hole = (visit.count == 0) & crossing.expects_hit;
                }
                WEFT_EACH_ROW(block, i, state, visit)
                    if ((visit.count > 0) | visit.is_hole)
                        track_cross_material(&state, visit.material, direction);
                WEFT_EACH_ROW(block, i, progress, state, visit)
                    if (is_in_seed ? !leave_seed_layer(&progress, &state, &visit, CANDIDATE(i), &cuts, steps)
                                   : !leave_layer(&progress, &state, &visit, CANDIDATE(i), &cuts, end))
                        weft_stop_steps(steps);
            }
            WEFT_EACH_ROW(block, i, progress, state, step)
                end_sweep(&progress, &state, CANDIDATE(i), &cuts, end, step.layer == TRACK_NO_LAYER);
        }
        WEFT_EACH_ROW(block, i)
            bid_for_hits(arg, CANDIDATE(i));
    }
}
