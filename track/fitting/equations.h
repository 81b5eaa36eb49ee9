/**
 * A square-root information filter: what the hits so far say about a track, as five weighted equations.
 *
 * The unknowns are the track's five differences from a reference trajectory, in the frame of trajectory.h.
 * Each step below is an exact step of a least-squares fit by QR decomposition, with Givens rotations in
 * Gentleman's form, which needs no square roots. No covariance is ever subtracted from another, so weights
 * stay positive, and single precision is enough although the hits' errors span a factor of several hundred.
 */
#ifndef TRACK_FITTING_EQUATIONS_H
#define TRACK_FITTING_EQUATIONS_H

#include "../propagation/trajectory.h"

/** In this order a step along the track hardly disturbs the triangle of equations. */
enum { FIT_Z, FIT_ACROSS, FIT_PHI, FIT_SLOPE, FIT_Q_OVER_PT, FIT_UNKNOWNS, FIT_VALUE = FIT_UNKNOWNS };

/** The sum of term[i] times unknown i is term[FIT_VALUE], with a variance of 1 / weight. */
typedef struct fit_equation {
    float term[FIT_UNKNOWNS + 1];
    float weight;
} fit_equation;

/** A triangle: equation i has a term of 1 for unknown i, and none for the unknowns before it. */
typedef struct fit_equations {
    fit_equation equation[FIT_UNKNOWNS];
    float chi2;
} fit_equations;

/** The standard deviations before any hit. They are too wide to pull a fit, and only prevent divisions by 0.
 */
#define FIT_PRIOR_POSITION 3e3F /* mm */
#define FIT_PRIOR_DIRECTION 30.0F
#define FIT_PRIOR_Q_OVER_PT 1e3F /* 1/GeV */

WEFT_FUNCTION void fit_begin(fit_equations *fit) {
    WEFT_UNROLL
    for (int32_t i = 0; i < FIT_UNKNOWNS; i++) {
        WEFT_UNROLL
        for (int32_t column = 0; column <= FIT_VALUE; column++)
            fit->equation[i].term[column] = column == i ? 1.0F : 0.0F;
        fit->equation[i].weight = 1 / squared(i < FIT_PHI         ? FIT_PRIOR_POSITION
                                              : i < FIT_Q_OVER_PT ? FIT_PRIOR_DIRECTION
                                                                  : FIT_PRIOR_Q_OVER_PT);
    }
    fit->chi2 = 0;
}

/**
 * One rotation. Some unknown has a term of 1 in `pivot` and of `factor` in `other`. Afterwards `other` is
 * free of it, and together the two say the same as before. Columns before `first` are left alone.
 */
WEFT_FUNCTION void fit_eliminate(fit_equation *pivot, fit_equation *other, float factor, int32_t first) {
    const float pull = other->weight * factor, total = weft_fma(pull, factor, pivot->weight);
    const float per_total = 1 / total, kept = pivot->weight * per_total, taken = pull * per_total;
    WEFT_UNROLL
    for (int32_t column = 0; column <= FIT_VALUE; column++) {
        if (column < first)
            continue;
        const float term = other->term[column];
        other->term[column] = weft_fma(-factor, pivot->term[column], term);
        pivot->term[column] = weft_fma(kept, pivot->term[column], taken * term);
    }
    other->weight *= kept;
    pivot->weight = total;
}

/** Adds a measurement whose first term is for unknown `first`. What no track can explain of it goes to chi2.
 */
WEFT_FUNCTION void fit_measure(fit_equations *fit, fit_equation measured, int32_t first) {
    WEFT_UNROLL
    for (int32_t i = 0; i < FIT_UNKNOWNS; i++)
        if (i >= first)
            fit_eliminate(&fit->equation[i], &measured, measured.term[i], i + 1);
    fit->chi2 = weft_fma(measured.weight, squared(measured.term[FIT_VALUE]), fit->chi2);
}

/*
 * In the two functions below the fit moves to the inner side of some material. There the track has a kink
 * with a mean of 0 and the given `variance`, and the reference has one of `reference_kink`, outer less inner.
 * The difference of the two is a sixth unknown, which is eliminated from the equations and then forgotten.
 */

WEFT_FUNCTION void fit_scatter_in_phi(fit_equations *fit, float variance, float reference_kink) {
    fit_equation kink = {{0, 0, 0, 0, 0, -reference_kink}, 1 / variance};
    WEFT_UNROLL
    for (int32_t i = FIT_PHI; i >= 0; i--)
        fit_eliminate(&kink, &fit->equation[i], fit->equation[i].term[FIT_PHI], i);
}

/** Scattering keeps the momentum, so q/pT changes by `q_per_slope` times the kink. */
WEFT_FUNCTION void fit_scatter_in_slope(fit_equations *fit, float variance, float reference_kink,
                                        float q_per_slope) {
    fit_equation kink = {{0, 0, 0, 0, 0, -reference_kink}, 1 / variance};
    WEFT_UNROLL
    for (int32_t i = FIT_Q_OVER_PT; i >= 0; i--) {
        fit_equation *equation = &fit->equation[i];
        fit_eliminate(&kink, equation,
                      weft_fma(q_per_slope, equation->term[FIT_Q_OVER_PT], equation->term[FIT_SLOPE]), i);
    }
}

/** Divides an equation by its term for `unknown`, which is its first. */
WEFT_FUNCTION void fit_normalise(fit_equation *equation, int32_t unknown) {
    const float term = equation->term[unknown], per_term = 1 / term;
    WEFT_UNROLL
    for (int32_t column = 0; column <= FIT_VALUE; column++)
        if (column > unknown)
            equation->term[column] *= per_term;
    equation->term[unknown] = 1;
    equation->weight *= term * term;
}

/**
 * Moves to the inner side of an energy loss, which straggles and so adds `variance` to q/pT. A change of q/pT
 * there is `growth` times as large on the outer side.
 */
WEFT_FUNCTION void fit_lose_energy(fit_equations *fit, float variance, float growth) {
    fit_equation straggling = {{0}, 1 / variance};
    WEFT_UNROLL
    for (int32_t i = FIT_Q_OVER_PT; i >= 0; i--) {
        fit_eliminate(&straggling, &fit->equation[i], fit->equation[i].term[FIT_Q_OVER_PT], i);
        fit->equation[i].term[FIT_Q_OVER_PT] *= growth;
    }
    fit_normalise(&fit->equation[FIT_Q_OVER_PT], FIT_Q_OVER_PT);
}

/** Multiplies an equation by the inverse of the Jacobian, by substitution. */
WEFT_FUNCTION void fit_substitute(fit_equation *equation, const track_jacobian *by) {
    float *term = equation->term;
    const float per_determinant = 1 / (squared(by->cos_turn) - by->across_by_phi * by->phi_by_across);
    const float per_stretch = 1 / by->stretch, z = term[FIT_Z];
    const float across = weft_fma(-z, by->z_by_across, term[FIT_ACROSS]);
    const float phi = weft_fma(-z, by->z_by_phi, term[FIT_PHI]);
    term[FIT_ACROSS] = (across * by->cos_turn - phi * by->phi_by_across) * per_determinant;
    term[FIT_PHI] = (phi * by->cos_turn - across * by->across_by_phi) * per_determinant;
    term[FIT_SLOPE] = weft_fma(-z, by->z_by_slope, term[FIT_SLOPE]) * per_stretch;
    const float through_others = weft_fma(z, by->z_by_q, term[FIT_SLOPE] * by->slope_by_q) +
                                 weft_fma(term[FIT_ACROSS], by->across_by_q, term[FIT_PHI] * by->phi_by_q);
    term[FIT_Q_OVER_PT] = (term[FIT_Q_OVER_PT] - through_others) * per_stretch;
}

/** Restates the equations for the unknowns at the end of a step that has this Jacobian. */
WEFT_FUNCTION void fit_transport(fit_equations *fit, const track_jacobian *jacobian) {
    WEFT_UNROLL
    for (int32_t i = 0; i <= FIT_PHI; i++)
        fit_substitute(&fit->equation[i], jacobian);

    /* The last two equations have only terms that stay among themselves. */
    const float per_stretch = 1 / jacobian->stretch;
    fit_equation *slope = &fit->equation[FIT_SLOPE], *q = &fit->equation[FIT_Q_OVER_PT];
    slope->term[FIT_Q_OVER_PT] -= jacobian->slope_by_q * per_stretch;
    slope->term[FIT_VALUE] *= jacobian->stretch;
    slope->weight *= squared(per_stretch);
    q->term[FIT_VALUE] *= jacobian->stretch;
    q->weight *= squared(per_stretch);

    /* Turning mixes the offset across the track with its direction. One rotation restores the triangle. */
    fit_equation *across = &fit->equation[FIT_ACROSS], *phi = &fit->equation[FIT_PHI];
    const float upper = across->term[FIT_ACROSS], lower = phi->term[FIT_ACROSS];
    const float total = across->weight * upper * upper + phi->weight * lower * lower, per_total = 1 / total;
    const float from_upper = across->weight * upper * per_total, from_lower = phi->weight * lower * per_total;
    WEFT_UNROLL
    for (int32_t column = FIT_PHI; column <= FIT_VALUE; column++) {
        const float term = across->term[column];
        across->term[column] = weft_fma(from_upper, term, from_lower * phi->term[column]);
        phi->term[column] = weft_fma(upper, phi->term[column], -lower * term);
    }
    phi->weight *= across->weight * per_total;
    phi->term[FIT_ACROSS] = 0;
    across->weight = total;
    across->term[FIT_ACROSS] = 1;
    fit_normalise(phi, FIT_PHI);
}

/** The unknowns, and five independent ways in which they may be wrong, each by one standard deviation. */
typedef struct fit_solution {
    float unknown[FIT_UNKNOWNS];
    float error[FIT_UNKNOWNS][FIT_UNKNOWNS]; /* [way][unknown] */
} fit_solution;

/** Solves the triangle from the bottom up, for the values that `unknown` holds at first. */
WEFT_FUNCTION void fit_back_substitute(float unknown[FIT_UNKNOWNS], const fit_equations *fit) {
    WEFT_UNROLL
    for (int32_t i = FIT_UNKNOWNS - 1; i >= 0; i--) {
        WEFT_UNROLL
        for (int32_t later = 0; later < FIT_UNKNOWNS; later++)
            if (later > i)
                unknown[i] = weft_fma(-fit->equation[i].term[later], unknown[later], unknown[i]);
    }
}

WEFT_FUNCTION void fit_solve(fit_solution *solution, const fit_equations *fit) {
    WEFT_UNROLL
    for (int32_t way = 0; way < FIT_UNKNOWNS; way++) {
        solution->unknown[way] = fit->equation[way].term[FIT_VALUE];
        WEFT_UNROLL
        for (int32_t i = 0; i < FIT_UNKNOWNS; i++)
            solution->error[way][i] = i == way ? 1 / weft_sqrt(fit->equation[way].weight) : 0.0F;
        fit_back_substitute(solution->error[way], fit);
    }
    fit_back_substitute(solution->unknown, fit);
}

#endif
