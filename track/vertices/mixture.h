/**
 * Tracks as a mixture: each comes from one of the candidates, or from none. A round of the fit shares every
 * track out among the candidates by their likelihoods, and then moves each candidate to suit its shares.
 */
#ifndef TRACK_VERTICES_MIXTURE_H
#define TRACK_VERTICES_MIXTURE_H

#include "../propagation/series.h"
#include "tables.h"
#include "tuning.h"

/** The sums count in units of 2^-20. No term is so large that 2^12 of them overflow. */
#define VERTEX_SUM_UNIT 1048576.0F
#define VERTEX_MAX_TERM 2e9F

WEFT_FUNCTION void vertex_add(WEFT_GLOBAL int64_t *sum, float term) {
    const float limited = smaller(larger(term, -VERTEX_MAX_TERM), VERTEX_MAX_TERM);
    weft_atomic_add(sum, (int64_t)(limited * VERTEX_SUM_UNIT), WEFT_BLOCK, WEFT_RELAXED);
}

WEFT_FUNCTION float vertex_value_of(int64_t sum) {
    return (float)sum * (1 / VERTEX_SUM_UNIT);
}

/** A track against a vertex. */
typedef struct vertex_match {
    float d0, z0;  /* the residuals: the track's, less those of a parallel track from the vertex */
    float trust;   /* Student's weight, which falls as the residuals grow */
    float density; /* of the vertex's tracks where this one is, for each mm */
} vertex_match;

WEFT_FUNCTION float vertex_chi2(impact_weight weight, float d0, float z0) {
    return larger(weight.d0 * d0 * d0 + 2 * weight.mixed * d0 * z0 + weight.z0 * z0 * z0, 0);
}

WEFT_FUNCTION vertex_match vertex_match_of(const beam_line *line, vertex_estimate vertex) {
    const float d0 = line->d0 - (vertex.y * line->cos_phi - vertex.x * line->sin_phi);
    const float z0 =
        line->z0 - vertex.z + line->slope * (vertex.x * line->cos_phi + vertex.y * line->sin_phi);
    /* In two dimensions Student's density is this to the power of VERTEX_TAILS / 2 + 1. */
    const float base = VERTEX_TAILS / (VERTEX_TAILS + vertex_chi2(line->widened, d0, z0));
    const float peak = 0.4F / line->z_error; /* that of a Gaussian */
    const vertex_match match = {d0, z0, base * (1 + 2 / VERTEX_TAILS),
                                vertex.tracks * peak * squared(squared(base)) * base};
    return match;
}

/** The density of all tracks where this one is. A candidate's share in the track is its part of that. */
WEFT_FUNCTION float vertex_total_density(const beam_line *line, vertex_candidates_view candidates) {
    float total = line->background;
    for (int32_t candidate = line->first; candidate < line->end; candidate++)
        total += vertex_match_of(line, weft_at(candidates, estimate, candidate)).density;
    return total;
}

/** Adds a track to the normal equations of a candidate that moves only in z. */
WEFT_FUNCTION void vertex_add_along_beam(WEFT_GLOBAL vertex_sums *sums, const beam_line *line,
                                         vertex_match match, float share) {
    const impact_weight weight = line->widened;
    const float factor = share * match.trust;
    vertex_add(&weft_symmetric_at(sums->weight, VERTEX_Z, VERTEX_Z), factor * weight.z0);
    vertex_add(&sums->gradient[VERTEX_Z], factor * (weight.mixed * match.d0 + weight.z0 * match.z0));
}

/** The same for one that moves in x, y and z. */
WEFT_FUNCTION void vertex_add_in_space(WEFT_GLOBAL vertex_sums *sums, const beam_line *line,
                                       vertex_match match, float share) {
    const float d0_by[VERTEX_AXES] = {-line->sin_phi, line->cos_phi, 0};
    const float z0_by[VERTEX_AXES] = {-line->slope * line->cos_phi, -line->slope * line->sin_phi, 1};
    const float factor = share * match.trust;
    WEFT_UNROLL
    for (int32_t row = 0; row < VERTEX_AXES; row++) {
        const float on_d0 = factor * (line->own.d0 * d0_by[row] + line->own.mixed * z0_by[row]);
        const float on_z0 = factor * (line->own.mixed * d0_by[row] + line->own.z0 * z0_by[row]);
        vertex_add(&sums->gradient[row], on_d0 * match.d0 + on_z0 * match.z0);
        WEFT_UNROLL
        for (int32_t column = 0; column < VERTEX_AXES; column++)
            if (column <= row)
                vertex_add(&weft_symmetric_at(sums->weight, row, column),
                           on_d0 * d0_by[column] + on_z0 * z0_by[column]);
    }
    /* The log-likelihood that would be lost without the candidate, once the others have taken its tracks. */
    vertex_add(&sums->significance, -weft_log(larger(1 - share, 1e-6F)) - share);
}

/** Moves a candidate to the solution of its equations, with the beam as one more measurement of x and y. */
WEFT_FUNCTION void vertex_solve(WEFT_GLOBAL vertex_estimate *vertex, WEFT_GLOBAL float *variance,
                                WEFT_GLOBAL const vertex_sums *sums, float beam_width) {
    float weight[VERTEX_COVARIANCES], covariance[VERTEX_COVARIANCES], gradient[VERTEX_AXES],
        step[VERTEX_AXES];
    for (int32_t i = 0; i < VERTEX_COVARIANCES; i++)
        weight[i] = vertex_value_of(sums->weight[i]);
    for (int32_t axis = 0; axis < VERTEX_AXES; axis++)
        gradient[axis] = vertex_value_of(sums->gradient[axis]);
    const float beam_weight = 1 / squared(beam_width);
    weft_symmetric_at(weight, VERTEX_X, VERTEX_X) += beam_weight;
    weft_symmetric_at(weight, VERTEX_Y, VERTEX_Y) += beam_weight;
    gradient[VERTEX_X] -= beam_weight * vertex->x;
    gradient[VERTEX_Y] -= beam_weight * vertex->y;
    if (!weft_symmetric_invert(covariance, weight)) {
        vertex->tracks = 0;
        return;
    }
    float square[VERTEX_AXES][VERTEX_AXES];
    weft_symmetric_expand(square, covariance);
    weft_matrix_apply(step, square, gradient);
    const vertex_estimate moved = {vertex->x + step[VERTEX_X], vertex->y + step[VERTEX_Y],
                                   vertex->z + step[VERTEX_Z], vertex_value_of(sums->tracks)};
    *vertex = moved;
    for (int32_t axis = 0; axis < VERTEX_AXES; axis++)
        variance[axis] = square[axis][axis];
}

#endif
