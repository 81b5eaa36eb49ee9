/** What happens to a track on one layer. Nothing here branches or reads memory, so a CPU does it for many
 * tracks at once. */
#ifndef TRACK_FINDING_VISIT_H
#define TRACK_FINDING_VISIT_H

#include "crossing.h"

enum { MAX_HITS_PER_LAYER = 4 };

/** The free hits that a track has taken on a layer, the latest first. */
typedef struct new_hits {
    int32_t count, hit[MAX_HITS_PER_LAYER];
    float gain[MAX_HITS_PER_LAYER];
} new_hits;

/** All the hits that it has there. */
typedef struct layer_visit {
    track_material material;
    int32_t count, new_count;
    int32_t is_hole;
    uint32_t module[MAX_HITS_PER_LAYER];
    float gain; /* of all new hits */
} layer_visit;

/** The path through a layer over its thickness, for a track that is on it. */
WEFT_FUNCTION float slant_in(const track_trajectory *at, const track_layer *layer) {
    const float outwards = (at->x * at->cos_phi + at->y * at->sin_phi) / layer->position;
    const float along_normal = layer->is_disc ? weft_abs(at->slope) : larger(outwards, 0.1F);
    return smaller(weft_sqrt(track_secant2(at)) / along_normal, layer->max_slant);
}

WEFT_FUNCTION void note_module(layer_visit *visit, uint32_t module) {
    WEFT_UNROLL
    for (int32_t i = MAX_HITS_PER_LAYER - 1; i > 0; i--)
        visit->module[i] = visit->module[i - 1];
    visit->module[0] = module;
    visit->count++;
}

/** Adds a hit that the candidate had before this sweep. */
WEFT_FUNCTION void add_own_hit(track_state *state, layer_visit *visit, const track_measurement *hit) {
    const track_residual residual = track_residual_of(state, hit, visit->material.phi_variance);
    track_update(state, &residual);
    note_module(visit, hit->module);
}

/** A particle leaves one hit on a module. */
WEFT_FUNCTION bool has_room_for(const layer_visit *visit, uint32_t module) {
    bool has_room = visit->count < MAX_HITS_PER_LAYER;
    WEFT_UNROLL
    for (int32_t i = 0; i < MAX_HITS_PER_LAYER - 1; i++)
        has_room &= (i >= visit->count) | (visit->module[i] != module);
    return has_room;
}

/** Takes a free hit if that raises the log-odds. `log_chance` is the log of the density of free hits. */
WEFT_FUNCTION void try_free_hit(track_state *state, layer_visit *visit, new_hits *taken,
                                const track_measurement *hit, int32_t row, float log_chance, bool expects_hit,
                                const follow_cuts *cuts) {
    const track_residual residual = track_residual_of(state, hit, visit->material.phi_variance);
    const float gain = log_peak_density(residual.determinant) -
                       student_cost(residual.chi2, cuts->tail_freedom) - log_chance +
                       length_odds(hit->min_slope, hit->max_slope, state->at.slope);
    /* A poor hit is still better than a hole. */
    const bool is_first = visit->count == 0;
    const float least_gain = (is_first & expects_hit) ? -cuts->hole_cost : 0;
    if (!((residual.chi2 <= cuts->max_chi2) & (gain > least_gain) & has_room_for(visit, hit->module)))
        return;
    track_update(state, &residual);
    note_module(visit, hit->module);
    WEFT_UNROLL
    for (int32_t i = MAX_HITS_PER_LAYER - 1; i > 0; i--) {
        taken->hit[i] = taken->hit[i - 1];
        taken->gain[i] = taken->gain[i - 1];
    }
    taken->hit[0] = row;
    taken->gain[0] = is_first ? gain : OVERLAP_WEIGHT * gain;
    visit->gain += taken->gain[0];
    taken->count++;
    visit->new_count++;
}

#endif
