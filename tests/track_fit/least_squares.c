#include "least_squares.h"

#include <math.h>
#include <string.h>

enum { STATE = 6, MEASUREMENTS = 2 * TOY_LAYERS, ITERATIONS = 3, STEPS_TO_LAYER = 8 };
static const double PION_MASS = 0.13957;

/* A state is a position and a unit direction. Its slope is taken along the path. */
static void slope_of(double slope[STATE], const toy_detector *detector, const double state[STATE],
                     double qop) {
    const double *direction = state + 3, radial = detector->fall * state[2];
    const double field[3] = {radial * state[0], radial * state[1], 1 - radial * state[2]};
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3, last = (i + 2) % 3;
        slope[i] = direction[i];
        slope[3 + i] =
            qop * detector->bending * (direction[next] * field[last] - direction[last] * field[next]);
    }
}

static void take_step(double state[STATE], const toy_detector *detector, double qop, double path) {
    static const double node[] = {0, 0.5, 0.5, 1}, weight[] = {1 / 6.0, 1 / 3.0, 1 / 3.0, 1 / 6.0};
    double slope[STATE] = {0}, start[STATE], trial[STATE];
    memcpy(start, state, sizeof start);
    for (int stage = 0; stage < 4; stage++) {
        for (int i = 0; i < STATE; i++)
            trial[i] = start[i] + node[stage] * path * slope[i];
        slope_of(slope, detector, trial, qop);
        for (int i = 0; i < STATE; i++)
            state[i] += weight[stage] * path * slope[i];
    }
}

static double along_normal(const toy_detector *detector, const double state[STATE]) {
    return detector->has_discs ? state[5]
                               : (state[0] * state[3] + state[1] * state[4]) / hypot(state[0], state[1]);
}

/* Each step covers a share of the way that is left, and the last three are Newton's. */
static void go_to_layer(double state[STATE], const toy_detector *detector, double qop, int layer) {
    for (int left = STEPS_TO_LAYER; left > -2; left--) {
        const double gap =
            detector->position[layer] - (detector->has_discs ? state[2] : hypot(state[0], state[1]));
        const double speed = layer == 0 && left == STEPS_TO_LAYER ? 1 : along_normal(detector, state);
        take_step(state, detector, qop, gap / speed / fmax(left, 1));
    }
}

static void set_direction(double state[STATE], double phi, double theta) {
    state[3] = sin(theta) * cos(phi);
    state[4] = sin(theta) * sin(phi);
    state[5] = cos(theta);
}

/* As in the product, the size of the scattering is a constant of the fit: no derivative sees it. */
static void fly(const toy_detector *detector, const double unknown[TOY_UNKNOWNS],
                double crossing[TOY_LAYERS][3], double kink_size[TOY_LAYERS][2], bool sets_sizes) {
    const double qop = unknown[TOY_QOP], per_beta2 = 1 + PION_MASS * PION_MASS * qop * qop;
    double state[STATE] = {-unknown[TOY_D0] * sin(unknown[TOY_PHI]), unknown[TOY_D0] * cos(unknown[TOY_PHI]),
                           unknown[TOY_Z0]};
    set_direction(state, unknown[TOY_PHI], unknown[TOY_THETA]);
    for (int layer = 0; layer < TOY_LAYERS; layer++) {
        go_to_layer(state, detector, qop, layer);
        memcpy(crossing[layer], state, sizeof crossing[layer]);
        const double theta = atan2(hypot(state[3], state[4]), state[5]);
        if (sets_sizes) {
            const double thickness = detector->radiation_lengths / along_normal(detector, state) * per_beta2;
            kink_size[layer][1] = 0.0136 * fabs(qop) * sqrt(thickness) * (1 + 0.038 * log(thickness));
            kink_size[layer][0] = kink_size[layer][1] / sin(theta);
        }
        const double *kink = &unknown[TOY_PERIGEE + 2 * layer];
        set_direction(state, atan2(state[4], state[3]) + kink[0] * kink_size[layer][0],
                      theta + kink[1] * kink_size[layer][1]);
    }
}

void toy_fly(const toy_detector *detector, const double unknown[TOY_UNKNOWNS],
             double crossing[TOY_LAYERS][3]) {
    double kink_size[TOY_LAYERS][2];
    fly(detector, unknown, crossing, kink_size, true);
}

/* In units of the hits' errors. */
static void find_residuals(double residual[MEASUREMENTS], const toy_detector *detector, const toy_hits *hits,
                           const double unknown[TOY_UNKNOWNS], double kink_size[TOY_LAYERS][2],
                           bool sets_sizes) {
    double crossing[TOY_LAYERS][3];
    fly(detector, unknown, crossing, kink_size, sets_sizes);
    for (int row = 0; row < MEASUREMENTS; row++) {
        const int layer = row / 2;
        residual[row] = 0;
        for (int i = 0; i < 3 && !hits->is_missing[layer]; i++)
            residual[row] += (hits->position[layer][i] - crossing[layer][i]) * hits->axis[layer][row % 2][i] /
                             detector->error[layer][row % 2];
    }
}

/* Gauss-Jordan elimination in place, which needs no pivoting for a positive matrix. */
static void invert(double matrix[TOY_UNKNOWNS][TOY_UNKNOWNS]) {
    for (int pivot = 0; pivot < TOY_UNKNOWNS; pivot++) {
        const double scale = 1 / matrix[pivot][pivot];
        matrix[pivot][pivot] = 1;
        for (int column = 0; column < TOY_UNKNOWNS; column++)
            matrix[pivot][column] *= scale;
        for (int row = 0; row < TOY_UNKNOWNS; row++) {
            if (row == pivot)
                continue;
            const double factor = matrix[row][pivot];
            matrix[row][pivot] = 0;
            for (int column = 0; column < TOY_UNKNOWNS; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
        }
    }
}

static double dot(const double left[MEASUREMENTS], const double right[MEASUREMENTS]) {
    double sum = 0;
    for (int i = 0; i < MEASUREMENTS; i++)
        sum += left[i] * right[i];
    return sum;
}

static void iterate(toy_fit *fit, const toy_detector *detector, const toy_hits *hits) {
    double residual[MEASUREMENTS], derivative[TOY_UNKNOWNS][MEASUREMENTS], gradient[TOY_UNKNOWNS];
    double kink_size[TOY_LAYERS][2];
    find_residuals(residual, detector, hits, fit->unknown, kink_size, true);
    fit->chi2 = dot(residual, residual);
    for (int i = 0; i < TOY_UNKNOWNS; i++) {
        const bool is_kink = i >= TOY_PERIGEE;
        const double difference = is_kink ? 1e-3 : 1e-7;
        double moved[TOY_UNKNOWNS];
        memcpy(moved, fit->unknown, sizeof moved);
        moved[i] += difference;
        find_residuals(derivative[i], detector, hits, moved, kink_size, false);
        for (int row = 0; row < MEASUREMENTS; row++)
            derivative[i][row] = (residual[row] - derivative[i][row]) / difference;
        gradient[i] = dot(derivative[i], residual) - is_kink * fit->unknown[i];
        fit->chi2 += is_kink * fit->unknown[i] * fit->unknown[i];
    }
    for (int row = 0; row < TOY_UNKNOWNS; row++)
        for (int column = 0; column < TOY_UNKNOWNS; column++)
            fit->covariance[row][column] =
                dot(derivative[row], derivative[column]) + (row == column && row >= TOY_PERIGEE);
    invert(fit->covariance);
    for (int row = 0; row < TOY_UNKNOWNS; row++)
        for (int column = 0; column < TOY_UNKNOWNS; column++)
            fit->unknown[row] += fit->covariance[row][column] * gradient[column];
}

void toy_least_squares(toy_fit *fit, const toy_detector *detector, const toy_hits *hits) {
    for (int i = 0; i < ITERATIONS; i++)
        iterate(fit, detector, hits);
}
