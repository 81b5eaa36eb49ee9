/*
 * A track fit that shares nothing with the product's: double precision, Runge-Kutta steps, derivatives by
 * differences, and one system of normal equations for the perigee and for both kinks in every layer.
 */
#ifndef TRACK_TESTS_LEAST_SQUARES_H
#define TRACK_TESTS_LEAST_SQUARES_H

#include <stdbool.h>

enum { TOY_LAYERS = 8, TOY_PERIGEE = 5, TOY_UNKNOWNS = TOY_PERIGEE + 2 * TOY_LAYERS };
enum { TOY_D0, TOY_Z0, TOY_PHI, TOY_THETA, TOY_QOP };

/* Cylinders or discs in the field Bz = B (1 - fall z^2), Br = B fall z r. */
typedef struct toy_detector {
    bool has_discs;
    double position[TOY_LAYERS];
    double error[TOY_LAYERS][2]; /* around the beam, and along the layer */
    double radiation_lengths;
    double bending; /* B times the speed of light, in GeV/mm */
    double fall;
} toy_detector;

typedef struct toy_hits {
    double position[TOY_LAYERS][3];
    double axis[TOY_LAYERS][2][3];
    bool is_missing[TOY_LAYERS];
} toy_hits;

/* The unknowns are the perigee, and then for each layer two kinks in units of their standard deviation. */
void toy_fly(const toy_detector *detector, const double unknown[TOY_UNKNOWNS],
             double crossing[TOY_LAYERS][3]);

typedef struct toy_fit {
    double unknown[TOY_UNKNOWNS];
    double covariance[TOY_UNKNOWNS][TOY_UNKNOWNS];
    double chi2;
} toy_fit;

/* Iterates from the unknowns that `fit` holds. */
void toy_least_squares(toy_fit *fit, const toy_detector *detector, const toy_hits *hits);

#endif
