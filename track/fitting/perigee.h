/** From a finished fit to the parameters at the closest approach to the beam, and their covariance. */
#ifndef TRACK_FITTING_PERIGEE_H
#define TRACK_FITTING_PERIGEE_H

#include "filter.h"

enum { PERIGEE_D0, PERIGEE_Z0, PERIGEE_PHI, PERIGEE_THETA, PERIGEE_QOP, PERIGEE_PARAMETERS };

/** Variances grow by this share, which outweighs the rounding of correlations that are close to 1. */
#define FIT_VARIANCE_MARGIN 1e-5F
/** No track is closer to the axis, in rad, so its pT and eta are finite. */
#define FIT_LEAST_THETA 1e-4F
/** The chi2 of a track whose hits could not be fitted. */
#define FIT_FAILED_CHI2 1e9F

typedef struct fit_perigee {
    float parameter[PERIGEE_PARAMETERS];
    float covariance[WEFT_SYMMETRIC(PERIGEE_PARAMETERS)];
    float chi2;
} fit_perigee;

/** For a trajectory that is close to its perigee. */
WEFT_FUNCTION void fit_set_parameters(fit_perigee *perigee, track_trajectory at) {
    /* The rest of the way is so short that the field may be taken as uniform. */
    const track_field_on_step uniform = {{-at.turn, 0, 0, 0}, {-at.turn, 0, 0, 0}};
    (void)track_advance_in(&at, &uniform, 0, 0, track_path_to_line(&at, 0, 0));
    perigee->parameter[PERIGEE_D0] = at.y * at.cos_phi - at.x * at.sin_phi;
    perigee->parameter[PERIGEE_Z0] = at.z;
    perigee->parameter[PERIGEE_PHI] = weft_atan2(at.sin_phi, at.cos_phi);
    perigee->parameter[PERIGEE_THETA] = weft_atan2(1.0F, at.slope);
    perigee->parameter[PERIGEE_QOP] = at.q_over_pt / weft_sqrt(track_secant2(&at));
}

/** The change of the perigee's parameters for a small change of the fit's unknowns there. */
WEFT_FUNCTION void fit_change_at_perigee(float change[PERIGEE_PARAMETERS], const track_trajectory *at,
                                         const float unknown[FIT_UNKNOWNS]) {
    const float d0 = at->y * at->cos_phi - at->x * at->sin_phi, sin2_theta = 1 / track_secant2(at);
    /* A track that is turned a little has its closest approach a little further on, unless d0 is 0. */
    change[PERIGEE_PHI] = unknown[FIT_PHI] / (1 + track_curvature(at) * d0);
    change[PERIGEE_D0] = unknown[FIT_ACROSS];
    change[PERIGEE_Z0] = unknown[FIT_Z] - at->slope * d0 * change[PERIGEE_PHI];
    change[PERIGEE_THETA] = -sin2_theta * unknown[FIT_SLOPE];
    change[PERIGEE_QOP] =
        weft_sqrt(sin2_theta) * (unknown[FIT_Q_OVER_PT] + at->q_over_pt * at->slope * change[PERIGEE_THETA]);
}

/** For a filter that has reached the beam. */
WEFT_FUNCTION fit_perigee fit_finish(const fit_filter *filter) {
    fit_solution solution;
    fit_solve(&solution, &filter->equations);
    const float *unknown = solution.unknown;
    const float shift[TRACK_PARAMETERS] = {unknown[FIT_ACROSS], unknown[FIT_Z], unknown[FIT_PHI],
                                           unknown[FIT_SLOPE], unknown[FIT_Q_OVER_PT]};
    track_trajectory at = filter->reference;
    track_shift(&at, shift);

    fit_perigee perigee = {{0}, {0}, filter->equations.chi2};
    fit_set_parameters(&perigee, at);
    /* As a sum of squares, the covariance is positive. */
    WEFT_UNROLL
    for (int32_t way = 0; way < FIT_UNKNOWNS; way++) {
        float change[PERIGEE_PARAMETERS];
        fit_change_at_perigee(change, &at, solution.error[way]);
        WEFT_UNROLL
        for (int32_t row = 0; row < PERIGEE_PARAMETERS; row++) {
            WEFT_UNROLL
            for (int32_t column = 0; column < PERIGEE_PARAMETERS; column++)
                if (column <= row)
                    weft_symmetric_at(perigee.covariance, row, column) += change[row] * change[column];
        }
    }
    WEFT_UNROLL
    for (int32_t i = 0; i < PERIGEE_PARAMETERS; i++)
        weft_symmetric_at(perigee.covariance, i, i) *= 1 + FIT_VARIANCE_MARGIN;
    return perigee;
}

WEFT_FUNCTION bool fit_is_sound(const fit_perigee *perigee) {
    const float least_variance = 1e-20F;
    /* A covariance is no larger than the variances beside it, so it need not be tested. */
    bool is_sound = perigee->chi2 < FIT_FAILED_CHI2 && perigee->parameter[PERIGEE_QOP] != 0;
    is_sound &=
        weft_abs(perigee->parameter[PERIGEE_THETA] - 0.5F * WEFT_PI) < 0.5F * WEFT_PI - FIT_LEAST_THETA;
    WEFT_UNROLL
    for (int32_t i = 0; i < PERIGEE_PARAMETERS; i++) {
        const float variance = weft_symmetric_at(perigee->covariance, i, i);
        is_sound &= weft_is_finite(perigee->parameter[i] + variance) & (variance > least_variance);
    }
    return is_sound;
}

/** Stands in for a fit that failed: a line from the beam to the first hit, with errors that claim nothing. */
WEFT_FUNCTION fit_perigee fit_placeholder(WEFT_GLOBAL const track_measurement *first_hit) {
    const float radius = larger(first_hit->radius, FIT_LEAST_THETA * weft_abs(first_hit->z) + FIT_MIN_CHORD);
    fit_perigee perigee = {{0, 0, first_hit->phi, weft_atan2(radius, first_hit->z), 1}, {0}, FIT_FAILED_CHI2};
    WEFT_UNROLL
    for (int32_t i = 0; i < PERIGEE_PARAMETERS; i++)
        weft_symmetric_at(perigee.covariance, i, i) = squared(i < PERIGEE_PHI   ? FIT_PRIOR_POSITION
                                                              : i < PERIGEE_QOP ? WEFT_PI
                                                                                : FIT_PRIOR_Q_OVER_PT);
    return perigee;
}

#endif
