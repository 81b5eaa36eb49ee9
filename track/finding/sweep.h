/**
 * A *sweep* takes a candidate through the detector, outwards or inwards, without branching. It passes through
 * the hits that the candidate has, and goes on beyond them while there is hope. Then it is cut back to where
 * the log-odds were highest. This file decides where a sweep starts, and what is kept.
 *
 * The outward sweep goes on from the candidate's outer end. The inward sweep of a growing candidate starts at
 * its seed's last hit; that of the extension, if there is one, starts at the outer end, and so passes every
 * hole.
 */
#ifndef TRACK_FINDING_SWEEP_H
#define TRACK_FINDING_SWEEP_H

#include "visit.h"

/** A filter that gives a pT below the inverse of this, in GeV, has lost its track. */
#define MAX_Q_OVER_PT 20.0F

typedef struct sweep_layers {
    track_layer_set visited; /* it never enters these again */
    track_layer_set due;     /* the layers ahead on which the candidate has hits */
} sweep_layers;

typedef struct sweep {
    int32_t layer;            /* the last that it has reached */
    int32_t is_in_own_hits;   /* the candidate had hits on that layer, or has some ahead */
    int32_t hit_count, holes; /* the holes are those since the last hit that is kept */
    float log_odds;
    /* Where it is cut back to if nothing better comes. */
    int32_t kept_count, kept_layer; /* TRACK_NO_LAYER while that is where it started */
    float kept_odds;
} sweep;

/** Gives the state wide, uncorrelated errors, or else a hit that it has met before would count twice. */
WEFT_FUNCTION void loosen(track_state *state, float sigma_across, float phi_variance, float slope_variance,
                          float q_variance) {
    track_set_variances(state, squared(sigma_across), 4 * squared(sigma_across) * track_secant2(&state->at),
                        phi_variance, slope_variance, q_variance);
}

/** Whether all is finite, and the momentum is one that can be followed. */
WEFT_FUNCTION bool is_sound(const track_trajectory *at) {
    const float softness = weft_abs(at->q_over_pt),
                rest = weft_abs(at->x + at->y + at->z + at->cos_phi + at->slope);
    return (softness < MAX_Q_OVER_PT) & (rest < TRACK_NEVER);
}

/** Field by field, because an assignment of the whole would first gather a row's state in memory. */
WEFT_FUNCTION void store_end(WEFT_GLOBAL track_candidate *candidate, int32_t end, const track_state *state,
                             int32_t layer) {
    WEFT_GLOBAL track_state *target = &candidate->end[end];
    const track_trajectory *at = &state->at;
    target->at.x = at->x, target->at.y = at->y, target->at.z = at->z;
    target->at.cos_phi = at->cos_phi, target->at.sin_phi = at->sin_phi, target->at.slope = at->slope;
    target->at.q_over_pt = at->q_over_pt, target->at.turn = at->turn;
    WEFT_UNROLL
    for (int32_t i = 0; i < WEFT_SYMMETRIC(TRACK_PARAMETERS); i++)
        target->covariance[i] = state->covariance[i];
    candidate->end_layer[end] = (uint8_t)layer;
}

WEFT_FUNCTION track_layer_set layers_of(WEFT_GLOBAL const track_candidate *candidate, int32_t hit_count) {
    track_layer_set layers = 0;
    for (int32_t i = 0; i < hit_count; i++)
        layers |= track_layer_bit(candidate->layer[i]);
    return layers;
}

/** The state at the seed's last hit, with the momentum that the outward sweep has measured. */
WEFT_FUNCTION track_state state_back_at_seed(WEFT_GLOBAL const track_candidate *candidate) {
    WEFT_GLOBAL const track_state *outer = &candidate->end[OUTER_END];
    track_state state = candidate->end[INNER_END];
    state.at.q_over_pt =
        outer->at.q_over_pt * weft_sqrt(track_secant2(&state.at) / (1 + squared(outer->at.slope)));
    loosen(&state, 1, 4 * TRACK_VAR(&state, TRACK_PHI), 4 * TRACK_VAR(&state, TRACK_SLOPE),
           4 * TRACK_VAR(outer, TRACK_Q_OVER_PT) + squared(0.03F * state.at.q_over_pt));
    return state;
}

/** Whether the candidate gets the sweep towards `end`. One that is not worth following back is given up. */
WEFT_FUNCTION bool needs_sweep(WEFT_GLOBAL track_candidate *candidate, WEFT_GLOBAL const pass_cuts *pass,
                               const follow_cuts *cuts, int32_t end) {
    if (cuts->is_extension)
        return end == OUTER_END ? candidate->ends_inside[end] : cuts->fills_holes;
    if (end == INNER_END && !(candidate->log_odds >= pass->min_outward_odds))
        candidate->hit_count = 0;
    return candidate->hit_count > 0;
}

WEFT_FUNCTION void begin_sweep(sweep *sweep, sweep_layers *layers, track_state *state,
                               WEFT_GLOBAL const track_candidate *candidate, const follow_cuts *cuts,
                               int32_t end) {
    const track_layer_set own_layers = layers_of(candidate, candidate->hit_count);
    layers->due = end == OUTER_END ? 0 : cuts->is_extension ? own_layers : layers_of(candidate, SEED_HITS);
    layers->visited = own_layers & ~layers->due;
    sweep->hit_count = sweep->kept_count = candidate->hit_count;
    sweep->log_odds = candidate->log_odds;
    sweep->kept_odds = sweep->log_odds - cuts->stop_cost;
    sweep->holes = 0;
    sweep->kept_layer = TRACK_NO_LAYER;
    if (end == INNER_END && !cuts->is_extension) {
        *state = state_back_at_seed(candidate);
        sweep->layer = candidate->end_layer[INNER_END];
        return;
    }
    *state = candidate->end[OUTER_END];
    sweep->layer = candidate->end_layer[OUTER_END];
    if (end == INNER_END)
        loosen(state, 5, 20 * TRACK_VAR(state, TRACK_PHI), 20 * TRACK_VAR(state, TRACK_SLOPE),
               50 * TRACK_VAR(state, TRACK_Q_OVER_PT));
}

/** A bit for each place in the candidate's list of hits. The loop has a fixed length, so a CPU does it in a
 * few vectors. */
WEFT_FUNCTION uint32_t places_on_layer(WEFT_GLOBAL const track_candidate *candidate, int32_t layer) {
    uint32_t places = 0;
    for (int32_t i = 0; i < TRACK_MAX_HITS; i++)
        places |= (uint32_t)(candidate->layer[i] == layer) << i;
    return places & ~(uint32_t)0 >> (TRACK_MAX_HITS - candidate->hit_count);
}

/** Says whether the candidate has hits on the layer. */
WEFT_FUNCTION int32_t enter_layer(sweep *sweep, sweep_layers *layers, int32_t layer) {
    const track_layer_set due = layers->due;
    sweep->layer = layer;
    sweep->is_in_own_hits = due != 0;
    layers->visited |= track_layer_bit(layer);
    layers->due = due & ~track_layer_bit(layer);
    return (int32_t)(due >> layer) & 1;
}

/** A growing candidate meets only its seed's hits again, of which each is on a layer of its own. */
WEFT_FUNCTION void list_own_hits(hit_list *own, WEFT_GLOBAL const track_candidate *candidate,
                                 const follow_cuts *cuts, int32_t layer) {
    if (!cuts->is_extension) {
        own->hit[0] = candidate->hit[(candidate->layer[1] == layer) + 2 * (candidate->layer[2] == layer)];
        own->count = 1;
        return;
    }
    own->count = 0;
    for (uint32_t places = places_on_layer(candidate, layer); places; places &= places - 1)
        push_hit(own, candidate->hit[weft_trailing_zeros(places)]);
}

/** Adds the layer's new hits to the candidate's list, past those that it is sure to keep. */
WEFT_FUNCTION void list_new_hits(WEFT_GLOBAL track_candidate *candidate, int32_t first, int32_t layer,
                                 const new_hits *taken) {
    WEFT_UNROLL
    for (int32_t i = 0; i < MAX_HITS_PER_LAYER; i++) {
        /* Writing an entry too many costs a CPU less than a branch that it cannot predict. */
        if ((i >= 2 && i >= taken->count) || first + i >= TRACK_MAX_HITS)
            break;
        candidate->hit[first + i] = taken->hit[i];
        candidate->gain[first + i] = taken->gain[i];
        candidate->layer[first + i] = (uint8_t)layer;
    }
}

/** What becomes of a sweep after a layer. */
enum { SWEEP_GOES_ON = 1, SWEEP_IS_KEPT = 2 };

/** Counts the layer's new hits or its hole. */
WEFT_FUNCTION int32_t leave_layer(sweep *sweep, const track_trajectory *at, const layer_visit *visit,
                                  const follow_cuts *cuts) {
    const bool is_whole = is_sound(at) & (sweep->hit_count + visit->new_count <= TRACK_MAX_HITS);
    sweep->hit_count += visit->new_count;
    sweep->log_odds += visit->gain - (float)visit->is_hole * cuts->hole_cost;
    const float odds_if_stopped = sweep->log_odds - cuts->stop_cost;
    /* Masks of all bits or none, since gcc would not vectorise this with conditions. */
    const int32_t whole = -(int32_t)is_whole, own = -sweep->is_in_own_hits;
    const int32_t keeps =
        whole & -(int32_t)(visit->count > 0) & (own | -(int32_t)(odds_if_stopped > sweep->kept_odds));
    sweep->kept_count += (sweep->hit_count - sweep->kept_count) & keeps;
    sweep->kept_layer += (sweep->layer - sweep->kept_layer) & keeps;
    sweep->kept_odds = keeps ? odds_if_stopped : sweep->kept_odds;
    sweep->holes = (sweep->holes + visit->is_hole) & ~keeps;
    const int32_t hopes = -(int32_t)(sweep->holes < cuts->max_holes) &
                          -(int32_t)(sweep->log_odds >= sweep->kept_odds - cuts->max_drop);
    return (keeps & SWEEP_IS_KEPT) | (whole & (own | hopes) & SWEEP_GOES_ON);
}

/** Cuts the candidate back. A track that has left the detector needs no reason to end, so it is spared that
 * cost. */
WEFT_FUNCTION void end_sweep(const sweep *sweep, const track_state *state, const track_state *kept,
                             WEFT_GLOBAL track_candidate *candidate, const follow_cuts *cuts, int32_t end,
                             bool has_left_detector) {
    const bool goes_to_edge = has_left_detector && sweep->log_odds > sweep->kept_odds;
    const bool has_hits_to_edge = goes_to_edge && sweep->hit_count > sweep->kept_count;
    if (has_hits_to_edge)
        store_end(candidate, end, state, sweep->layer);
    else if (sweep->kept_layer != TRACK_NO_LAYER)
        store_end(candidate, end, kept, sweep->kept_layer);
    candidate->ends_inside[end] = !has_left_detector || sweep->holes > 0;
    candidate->hit_count = has_hits_to_edge ? sweep->hit_count : sweep->kept_count;
    if (!cuts->is_extension)
        candidate->log_odds = goes_to_edge ? sweep->log_odds : sweep->kept_odds;
}

#endif
