/** The steps of a Kalman filter: propagate, cross material, and update with a hit. */
#ifndef TRACK_PROPAGATION_KALMAN_H
#define TRACK_PROPAGATION_KALMAN_H

#include "../detector/layers.h"
#include "measurement.h"
#include "trajectory.h"

/** Every particle is taken to be a pion. In GeV^2. */
#define TRACK_PION_MASS2 0.01948F

/** A trajectory with the covariance of its five parameters. */
typedef struct track_state {
    track_trajectory at;
    float covariance[WEFT_SYMMETRIC(TRACK_PARAMETERS)];
} track_state;

/** An element of the covariance of the state that `state` points to, as an lvalue. */
#define TRACK_COV(state, row, column) weft_symmetric_at((state)->covariance, row, column)
#define TRACK_VAR(state, parameter) TRACK_COV(state, parameter, parameter)

/** Replaces the covariance by one without correlations. */
WEFT_FUNCTION void track_set_variances(track_state *state, float across, float z, float phi, float slope,
                                       float q_over_pt) {
    WEFT_UNROLL
    for (int32_t i = 0; i < WEFT_SYMMETRIC(TRACK_PARAMETERS); i++)
        state->covariance[i] = 0;
    TRACK_VAR(state, TRACK_ACROSS) = across;
    TRACK_VAR(state, TRACK_Z) = z;
    TRACK_VAR(state, TRACK_PHI) = phi;
    TRACK_VAR(state, TRACK_SLOPE) = slope;
    TRACK_VAR(state, TRACK_Q_OVER_PT) = q_over_pt;
}

/** C becomes J C J^T. */
WEFT_FUNCTION void track_transport_covariance(track_state *state, const track_jacobian *jacobian) {
    float product[TRACK_PARAMETERS][TRACK_PARAMETERS]; /* the columns of J C */
    float before[TRACK_PARAMETERS], after[TRACK_PARAMETERS];
    WEFT_UNROLL
    for (int32_t column = 0; column < TRACK_PARAMETERS; column++) {
        WEFT_UNROLL
        for (int32_t row = 0; row < TRACK_PARAMETERS; row++)
            before[row] = TRACK_COV(state, row, column);
        track_jacobian_apply(product[column], jacobian, before);
    }
    WEFT_UNROLL
    for (int32_t row = 0; row < TRACK_PARAMETERS; row++) {
        WEFT_UNROLL
        for (int32_t column = 0; column < TRACK_PARAMETERS; column++)
            before[column] = product[column][row];
        track_jacobian_apply(after, jacobian, before);
        WEFT_UNROLL
        for (int32_t column = row; column < TRACK_PARAMETERS; column++)
            TRACK_COV(state, row, column) = after[column];
    }
}

/** What a layer does to a track. */
typedef struct track_material {
    float phi_variance;  /* of the kink in azimuth; the kink in the polar angle has sin^2(theta) of this */
    float relative_loss; /* of momentum */
} track_material;

/** The variance of the kink in azimuth, in a layer that is crossed on a path `slant` times its thickness. */
WEFT_FUNCTION float track_kink_variance(float scattering, float slant, float q_over_pt, float secant2) {
    /* An estimate of q/pT near 0 may be chance, so every track scatters at least as one of 22 GeV does. */
    const float per_pt2 = squared(q_over_pt), least_per_pt2 = 0.002F;
    return scattering * slant * (per_pt2 + least_per_pt2) * (1 + TRACK_PION_MASS2 * (per_pt2 / secant2));
}

WEFT_FUNCTION track_material track_material_of(const track_trajectory *at, const track_layer *layer,
                                               float slant) {
    const float secant2 = track_secant2(at), per_p2 = squared(at->q_over_pt) / secant2, most_loss = 0.1F;
    const track_material material = {
        track_kink_variance(layer->scattering, slant, at->q_over_pt, secant2),
        smaller(layer->energy_loss * slant * weft_sqrt(per_p2 * (1 + TRACK_PION_MASS2 * per_p2)), most_loss)};
    return material;
}

/** Adds the scattering and the energy loss. `direction` is 1 along the particle's flight and -1 against it.
 */
WEFT_FUNCTION void track_cross_material(track_state *state, track_material material, float direction) {
    const float secant2 = track_secant2(&state->at), q_slope = state->at.q_over_pt * state->at.slope;
    /* A kink in the polar angle keeps p, and so changes pT with the slope. The loss varies as much as its
     * mean. */
    TRACK_VAR(state, TRACK_PHI) += material.phi_variance;
    TRACK_VAR(state, TRACK_SLOPE) += material.phi_variance * secant2;
    TRACK_COV(state, TRACK_SLOPE, TRACK_Q_OVER_PT) += material.phi_variance * q_slope;
    TRACK_VAR(state, TRACK_Q_OVER_PT) += material.phi_variance * squared(q_slope) / secant2 +
                                         squared(material.relative_loss * state->at.q_over_pt);
    state->at.q_over_pt *= 1 + direction * material.relative_loss;
}

/** How a hit differs from a track that passes near it, in the track's own frame. */
typedef struct track_residual {
    float ahead;     /* the transverse path from the state to the hit */
    float across, z; /* the hit less the track, there */
    float variance_across, covariance, variance_z, determinant;
    float chi2; /* with two degrees of freedom */
} track_residual;

/**
 * The hit may lie some millimetres before or behind the state, as the modules of a layer do. `kink_variance`
 * is the layer's phi_variance if its scattering may lie between the two, and otherwise 0.
 */
WEFT_FUNCTION track_residual track_residual_of(const track_state *state, const track_measurement *hit,
                                               float kink_variance) {
    const track_trajectory *at = &state->at;
    const float dx = hit->x - at->x, dy = hit->y - at->y;
    const float ahead = dx * at->cos_phi + dy * at->sin_phi, angle = track_curvature(at) * ahead;

    /* The hit's two errors, as they look from along the track. */
    const float left_x = -at->sin_phi - angle * at->cos_phi, left_y = at->cos_phi - angle * at->sin_phi;
    const float *u = hit->u_error, *v = hit->v_error;
    const float u_across = u[0] * left_x + u[1] * left_y, v_across = v[0] * left_x + v[1] * left_y;
    const float u_z = u[2] - at->slope * (u[0] * at->cos_phi + u[1] * at->sin_phi);
    const float v_z = v[2] - at->slope * (v[0] * at->cos_phi + v[1] * at->sin_phi);

    const float phi_variance = TRACK_VAR(state, TRACK_PHI) + kink_variance;
    const float slope_variance = TRACK_VAR(state, TRACK_SLOPE) + kink_variance * track_secant2(at);
    track_residual residual;
    residual.ahead = ahead;
    residual.across = dy * at->cos_phi - dx * at->sin_phi - 0.5F * angle * ahead;
    residual.z = hit->z - at->z - at->slope * ahead;
    residual.variance_across = TRACK_VAR(state, TRACK_ACROSS) + (u_across * u_across + v_across * v_across) +
                               ahead * (2 * TRACK_COV(state, TRACK_ACROSS, TRACK_PHI) + ahead * phi_variance);
    residual.variance_z = TRACK_VAR(state, TRACK_Z) + (u_z * u_z + v_z * v_z) +
                          ahead * (2 * TRACK_COV(state, TRACK_Z, TRACK_SLOPE) + ahead * slope_variance);
    residual.covariance =
        TRACK_COV(state, TRACK_ACROSS, TRACK_Z) + (u_across * u_z + v_across * v_z) +
        ahead * (TRACK_COV(state, TRACK_ACROSS, TRACK_SLOPE) + TRACK_COV(state, TRACK_Z, TRACK_PHI) +
                 ahead * TRACK_COV(state, TRACK_PHI, TRACK_SLOPE));
    /* Rounding can leave a nearly singular covariance slightly indefinite. */
    residual.determinant =
        larger(residual.variance_across * residual.variance_z - squared(residual.covariance), 1e-12F);
    residual.chi2 = weft_abs(squared(residual.across) * residual.variance_z -
                             2 * residual.across * residual.z * residual.covariance +
                             squared(residual.z) * residual.variance_across) /
                    residual.determinant;
    return residual;
}

/**
 * Adds a hit to the state, as two independent measurements: its residual across the track, and the part of
 * its residual in z that does not follow from that. No matrix needs inverting.
 */
WEFT_FUNCTION void track_update(track_state *state, const track_residual *residual) {
    const float across_weight = 1 / residual->variance_across;
    const float z_weight = residual->variance_across / residual->determinant;
    const float z_per_across = residual->covariance * across_weight;
    const float own_z = residual->z - z_per_across * residual->across;

    float with_across[TRACK_PARAMETERS], with_z[TRACK_PARAMETERS], change[TRACK_PARAMETERS];
    WEFT_UNROLL
    for (int32_t i = 0; i < TRACK_PARAMETERS; i++) {
        with_across[i] =
            weft_fma(residual->ahead, TRACK_COV(state, TRACK_PHI, i), TRACK_COV(state, TRACK_ACROSS, i));
        with_z[i] =
            weft_fma(residual->ahead, TRACK_COV(state, TRACK_SLOPE, i), TRACK_COV(state, TRACK_Z, i)) -
            z_per_across * with_across[i];
    }
    WEFT_UNROLL
    for (int32_t row = 0; row < TRACK_PARAMETERS; row++) {
        const float across_gain = with_across[row] * across_weight, z_gain = with_z[row] * z_weight;
        change[row] = weft_fma(across_gain, residual->across, z_gain * own_z);
        WEFT_UNROLL
        for (int32_t column = 0; column <= row; column++)
            TRACK_COV(state, row, column) =
                weft_fma(-z_gain, with_z[column],
                         weft_fma(-across_gain, with_across[column], TRACK_COV(state, row, column)));
    }
    track_shift(&state->at, change);
}

#endif
