/**
 * A *sweep* takes a candidate through the detector, outwards or inwards, without branching. It passes through
 * the hits that the candidate has, and goes on beyond them while there is hope. Then it is cut back to where
 * the log-odds were highest. This file decides where a sweep starts, which layer comes next, and what is
 * kept.
 *
 *                 outwards                                   inwards
 *     growing     from the seed's first hit, and past it     back from the seed's last hit, and past its
 * first extending   on from the track's end                    from the new end through all its hits, and
 * past them
 */
#ifndef TRACK_FINDING_SWEEP_H
#define TRACK_FINDING_SWEEP_H

#include "visit.h"

/** A filter that gives a pT below the inverse of this, in GeV, has lost its track. */
#define MAX_Q_OVER_PT 20.0F

typedef struct sweep {
    track_layer_set visited; /* it never enters these again */
    track_layer_set due;     /* the layers ahead on which the candidate has hits */
    int32_t layer;           /* the last that it has reached, or the one that it must go to */
    int32_t must_go;
    int32_t is_searching; /* it looks for free hits only once its own hits have pinned it down */
    int32_t hit_count, holes;
    float log_odds;
    /* Where it is cut back to if nothing better comes. The state there is kept in the candidate. */
    int32_t kept_count;
    float kept_odds;
} sweep;

/** Forgets the position and the correlations, so that the hits can be used again. */
WEFT_FUNCTION void loosen(track_state *state, float sigma_across, float phi_variance, float slope_variance,
                          float q_variance) {
    track_set_variances(state, squared(sigma_across), 4 * squared(sigma_across) * track_secant2(&state->at),
                        phi_variance, slope_variance, q_variance);
}

WEFT_FUNCTION track_layer_set layers_of(WEFT_GLOBAL const track_candidate *candidate, int32_t hit_count) {
    track_layer_set layers = 0;
    for (int32_t i = 0; i < hit_count; i++)
        layers |= track_layer_bit(candidate->layer[i]);
    return layers;
}

/** The state at the seed's last hit, with the momentum that the outward sweep has measured. */
WEFT_FUNCTION track_state state_back_at_seed(WEFT_GLOBAL const track_candidate *candidate) {
    const track_state outer = candidate->end[OUTER_END];
    track_state state = candidate->end[INNER_END];
    state.at.q_over_pt = outer.at.q_over_pt * weft_sqrt(track_secant2(&state.at) / track_secant2(&outer.at));
    loosen(&state, 1, 4 * TRACK_VAR(&state, TRACK_PHI), 4 * TRACK_VAR(&state, TRACK_SLOPE),
           4 * TRACK_VAR(&outer, TRACK_Q_OVER_PT) + squared(0.03F * state.at.q_over_pt));
    return state;
}

/** Starts the sweep towards `end`. Returns false if the candidate is not worth it. */
WEFT_FUNCTION bool begin_sweep(sweep *sweep, track_state *state, WEFT_GLOBAL track_candidate *candidate,
                               const follow_cuts *cuts, int32_t end) {
    if (end == INNER_END && !cuts->is_extension &&
        !(candidate->hit_count > 0 && candidate->log_odds >= cuts->min_outward_odds)) {
        candidate->hit_count = 0;
        return false;
    }
    const track_layer_set own_layers = layers_of(candidate, candidate->hit_count);
    const bool goes_on_from_end = cuts->is_extension && end == OUTER_END;
    sweep->due = goes_on_from_end ? 0 : cuts->is_extension ? own_layers : layers_of(candidate, SEED_HITS);
    sweep->visited = own_layers & ~sweep->due;
    sweep->must_go = !goes_on_from_end;
    sweep->is_searching = goes_on_from_end;
    sweep->hit_count = sweep->kept_count = candidate->hit_count;
    sweep->log_odds = candidate->log_odds;
    sweep->kept_odds = sweep->log_odds - cuts->stop_cost;
    sweep->holes = 0;
    if (end == INNER_END && !cuts->is_extension) {
        *state = state_back_at_seed(candidate);
        sweep->layer = candidate->end_layer[INNER_END];
        return true;
    }
    *state = candidate->end[OUTER_END];
    sweep->layer = candidate->end_layer[OUTER_END];
    if (end == INNER_END)
        loosen(state, 5, 20 * TRACK_VAR(state, TRACK_PHI), 20 * TRACK_VAR(state, TRACK_SLOPE),
               50 * TRACK_VAR(state, TRACK_Q_OVER_PT));
    return true;
}

/** Field by field, because an assignment of the whole would first gather a row's state in memory. */
WEFT_FUNCTION void store_state(WEFT_GLOBAL track_state *target, const track_state *state) {
    const track_trajectory *at = &state->at;
    target->at.x = at->x, target->at.y = at->y, target->at.z = at->z;
    target->at.cos_phi = at->cos_phi, target->at.sin_phi = at->sin_phi, target->at.slope = at->slope;
    target->at.q_over_pt = at->q_over_pt, target->at.turn = at->turn;
    WEFT_UNROLL
    for (int32_t i = 0; i < WEFT_SYMMETRIC(TRACK_PARAMETERS); i++)
        target->covariance[i] = state->covariance[i];
}

WEFT_FUNCTION void keep_sweep(sweep *sweep, const track_state *state, WEFT_GLOBAL track_candidate *candidate,
                              const follow_cuts *cuts, int32_t end) {
    sweep->kept_count = sweep->hit_count;
    sweep->kept_odds = sweep->log_odds - cuts->stop_cost;
    sweep->holes = 0;
    store_state(&candidate->end[end], state);
    candidate->end_layer[end] = sweep->layer;
}

/** The step to the sweep's next layer, if there is one. */
WEFT_FUNCTION track_step next_step(sweep *sweep, const track_trajectory *at,
                                   WEFT_GLOBAL const track_layers *layers, int32_t end) {
    if (sweep->must_go) {
        const float path = track_path_to_layer(at, &layers->layer[sweep->layer]);
        const track_step step = {path == TRACK_NEVER ? TRACK_NO_LAYER : sweep->layer, path};
        return step;
    }
    const track_layer_set options =
        (end == OUTER_END ? layers->outside : layers->inside)[sweep->layer] & ~sweep->visited;
    return track_next_layer(at, layers, end == OUTER_END ? 1 : -1, options);
}

/** A bit for each place in the candidate's list of hits. The loop has a fixed length, so a CPU does it in a
 * few vectors. */
WEFT_FUNCTION uint32_t places_on_layer(WEFT_GLOBAL const track_candidate *candidate, int32_t layer) {
    uint32_t places = 0;
    for (int32_t i = 0; i < TRACK_MAX_HITS; i++)
        places |= (uint32_t)(candidate->layer[i] == layer) << i;
    return places & ~(uint32_t)0 >> (TRACK_MAX_HITS - candidate->hit_count);
}

/** Enters a layer, and lists the hits that the candidate has there. */
WEFT_FUNCTION void enter_layer(sweep *sweep, hit_list *own, WEFT_GLOBAL const track_candidate *candidate,
                               const event_hits *event, int32_t layer, int32_t end) {
    uint32_t places = 0;
    if (sweep->due & track_layer_bit(layer))
        places = places_on_layer(candidate, layer);
    own->count = 0;
    for (; places; places &= places - 1) {
        push_hit(own, candidate->hit[weft_trailing_zeros(places)]);
        weft_prefetch(hit_at(event, own->hit[0]));
    }
    sweep->is_searching |= own->count > 0 && end == INNER_END;
    sweep->layer = layer;
    sweep->must_go = false;
    sweep->visited |= track_layer_bit(layer);
    sweep->due &= ~sweep->visited;
}

/** Whether all is finite, and the momentum is one that can be followed. */
WEFT_FUNCTION bool is_sound(const track_trajectory *at) {
    return (weft_abs(at->q_over_pt) < MAX_Q_OVER_PT) &
           (weft_abs(at->x + at->y + at->z + at->cos_phi + at->slope) < TRACK_NEVER);
}

/** Leaves one of the seed's layers on the way out. Returns false, and gives the candidate up, if the hit does
 * not fit. */
WEFT_FUNCTION bool leave_seed_layer(sweep *sweep, const track_state *state, const layer_visit *visit,
                                    WEFT_GLOBAL track_candidate *candidate, const follow_cuts *cuts,
                                    int32_t steps_before) {
    if (!(visit->own_chi2 <= 2 * cuts->max_chi2 && is_sound(&state->at)))
        return false;
    if (steps_before < SEED_HITS - 1) {
        sweep->layer = candidate->layer[steps_before + 1];
        sweep->must_go = true;
        return true;
    }
    keep_sweep(sweep, state, candidate, cuts, INNER_END);
    keep_sweep(sweep, state, candidate, cuts, OUTER_END);
    sweep->is_searching = true;
    return true;
}

/** Adds the layer's new hits or its hole to the candidate. Returns whether to go on. */
WEFT_FUNCTION bool leave_layer(sweep *sweep, const track_state *state, const layer_visit *visit,
                               WEFT_GLOBAL track_candidate *candidate, const follow_cuts *cuts, int32_t end) {
    if (!is_sound(&state->at) || sweep->hit_count + visit->new_count > TRACK_MAX_HITS)
        return false;
    WEFT_UNROLL
    for (int32_t i = 0; i < MAX_HITS_PER_LAYER; i++) {
        if (i >= visit->new_count)
            break;
        candidate->hit[sweep->hit_count] = visit->new_hit[i];
        candidate->gain[sweep->hit_count] = visit->new_gain[i];
        candidate->layer[sweep->hit_count] = (uint8_t)sweep->layer;
        sweep->hit_count++;
        sweep->log_odds += visit->new_gain[i];
    }
    if (visit->is_hole) {
        sweep->log_odds -= cuts->hole_cost;
        sweep->holes++;
    }
    const bool is_among_own_hits = sweep->due || visit->count > visit->new_count;
    if (visit->count > 0 && (is_among_own_hits || sweep->log_odds - cuts->stop_cost > sweep->kept_odds))
        keep_sweep(sweep, state, candidate, cuts, end);
    return is_among_own_hits ||
           (sweep->holes < cuts->max_holes && sweep->log_odds >= sweep->kept_odds - cuts->max_drop);
}

/** Cuts the candidate back. A track that has left the detector needs no reason to end, so it is spared that
 * cost. */
WEFT_FUNCTION void end_sweep(sweep *sweep, const track_state *state, WEFT_GLOBAL track_candidate *candidate,
                             const follow_cuts *cuts, int32_t end, bool has_left_detector) {
    candidate->ends_inside[end] = !has_left_detector || sweep->holes > 0;
    if (has_left_detector && sweep->log_odds > sweep->kept_odds) {
        if (sweep->hit_count > sweep->kept_count)
            keep_sweep(sweep, state, candidate, cuts, end);
        sweep->kept_odds = sweep->log_odds;
    }
    if (cuts->is_extension) {
        candidate->hit_count = sweep->kept_count;
    } else {
        candidate->hit_count = sweep->is_searching ? sweep->kept_count : 0;
        candidate->log_odds = sweep->kept_odds;
    }
}

#endif
