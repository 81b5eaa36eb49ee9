/* Who has won an auction: which seeds are grown, and which candidates become tracks. */
#include "bids.h"
#include "kernels.h"
#include "sweep.h"

/*
 * Most seeds are copies of others, with one hit exchanged for its neighbour on an overlapping module. So
 * first only those are grown that are the best at all three of their hits, and the tracks that result strike
 * out the copies.
 */
WEFT_FUNCTION bool is_chosen(choose_seeds_arguments arg, weft_index row) {
    const hit_triplet seed = weft_at(arg.seeds, seed, row);
    const uint64_t bid = bid_of(arg.auction, seed.log_odds, seed.hash);
    bool holds = arg.auction > 0 || (!weft_at(arg.seeds, was_chosen, row) && seed.log_odds >= arg.min_odds);
    for (int32_t i = 0; i < SEED_HITS; i++)
        holds &= arg.auction > 0 ? weft_at(arg.claims, bid, seed.hit[i]) == bid
                                 : !weft_at(arg.claims, is_taken, seed.hit[i]);
    return holds;
}

/* The track at a seed's first hit, heading for its second, and hardly known. */
WEFT_FUNCTION track_state state_of_seed(choose_seeds_arguments arg, const hit_triplet *seed) {
    WEFT_GLOBAL const track_measurement *first = &weft_at(arg.measurements, hit, seed->hit[0]);
    WEFT_GLOBAL const track_measurement *second = &weft_at(arg.measurements, hit, seed->hit[1]);
    const float dx = second->x - first->x, dy = second->y - first->y, chord = weft_sqrt(dx * dx + dy * dy);
    const float sine = -0.5F * seed->curvature * chord;
    const track_trajectory along_chord = {first->x,   first->y,    first->z, dx / chord,
                                          dy / chord, seed->slope, 0,        0};
    track_state state;
    state.at = along_chord;
    track_rotate(&state.at, sine, weft_sqrt(larger(1 - sine * sine, 0)));
    track_feel_field(&state.at, &arg.apparatus->field);
    state.at.q_over_pt = seed->curvature / state.at.turn;
    loosen(&state, 1, 1e-3F, 1e-3F * track_secant2(&state.at), 1 + 0.1F * squared(state.at.q_over_pt));
    return state;
}

WEFT_FUNCTION void begin_candidate(WEFT_GLOBAL track_candidate *candidate, choose_seeds_arguments arg,
                                   hit_triplet seed) {
    /* Losing a hit of the seed must cost enough, even if the seed's own odds are low. */
    const float gain = 0.5F * larger(seed.log_odds, 6);
    for (int32_t i = 0; i < TRACK_MAX_HITS; i++)
        candidate->layer[i] = 0;
    WEFT_UNROLL
    for (int32_t i = 0; i < SEED_HITS; i++) {
        candidate->hit[i] = seed.hit[i];
        candidate->gain[i] = gain;
        candidate->layer[i] = (uint8_t)weft_at(arg.measurements, hit, seed.hit[i]).layer;
    }
    candidate->hit_count = SEED_HITS;
    candidate->log_odds = seed.log_odds;
    candidate->hash = seed.hash;
    candidate->end[OUTER_END] = state_of_seed(arg, &seed);
    candidate->end_layer[OUTER_END] = candidate->layer[0];
}

WEFT_KERNEL(choose_seeds, block, arg) {
    WEFT_FOR(block, once, 1) {
        weft_scalar(arg.status, seed_demand) =
            weft_max(weft_scalar(arg.status, seed_demand), weft_demand(arg.seeds));
        if (weft_overflowed(arg.seeds) || weft_demand(arg.seeds) > MAX_SEEDS ||
            weft_scalar(arg.status, combinations) > MAX_COMBINATIONS)
            weft_scalar(arg.status, has_stopped) = true;
    }
    WEFT_FOR(block, row, weft_rows(arg.seeds)) {
        const bool chosen = is_chosen(arg, row);
        weft_at(arg.seeds, was_chosen, row) = chosen;
        if (!chosen)
            continue;
        const weft_index slot = weft_append(arg.candidates);
        if (weft_fits(arg.candidates, slot))
            begin_candidate(&weft_at(arg.candidates, candidate, slot), arg, weft_at(arg.seeds, seed, row));
    }
}

WEFT_FUNCTION bool has_won(claim_hits_arguments arg, WEFT_GLOBAL const track_candidate *candidate) {
    if (candidate->hit_count == 0)
        return false;
    const uint64_t bid = bid_of(arg.auction, candidate->log_odds, candidate->hash);
    bool holds = true;
    for (int32_t i = 0; i < candidate->hit_count; i++)
        holds &= weft_at(arg.claims, bid, candidate->hit[i]) == bid;
    return holds;
}

WEFT_KERNEL_WITH(claim_hits, block, arg, FOLLOW_LANES, weft_no_shared, unused) {
    WEFT_FOR(block, once, 1) {
        if (!weft_scalar(arg.status, has_stopped)) {
            weft_scalar(arg.status, candidate_demand) =
                weft_max(weft_scalar(arg.status, candidate_demand), weft_demand(arg.candidates));
            weft_scalar(arg.status, has_stopped) = weft_overflowed(arg.candidates);
        }
        weft_set_rows(arg.candidates, 0);
    }
    WEFT_FOR(block, row, weft_scalar(arg.status, grown_count)) {
        WEFT_GLOBAL const track_candidate *candidate = &weft_at(arg.candidates, candidate, row);
        if (!has_won(arg, candidate))
            continue;
        for (int32_t i = 0; i < candidate->hit_count; i++)
            weft_at(arg.claims, is_taken, candidate->hit[i]) = true;
        const weft_index slot = weft_append(arg.winners);
        if (!weft_fits(arg.winners, slot))
            continue;
        WEFT_GLOBAL track_candidate *winner = &weft_at(arg.winners, candidate, slot);
        for (int32_t end = 0; end < ENDS; end++) {
            winner->end[end] = candidate->end[end];
            winner->end_layer[end] = candidate->end_layer[end];
            winner->ends_inside[end] = candidate->ends_inside[end];
        }
        for (int32_t i = 0; i < candidate->hit_count; i++)
            winner->hit[i] = candidate->hit[i];
        for (int32_t i = 0; i < TRACK_MAX_HITS; i++)
            winner->layer[i] = candidate->layer[i];
        winner->hit_count = candidate->hit_count;
        winner->log_odds = candidate->log_odds;
        winner->hash = candidate->hash;
    }
}
