/* What each program is given, and what it gives. Kernels include this too. */
#ifndef WEFT_BENCH_PROGRAMS_PROBLEMS_H
#define WEFT_BENCH_PROGRAMS_PROBLEMS_H

#include <stdint.h>

/*
 * A Kalman fit of (x, y, slope x, slope y, q/p) through a dipole field, to each track's hits in planes of z.
 * The result has FIT_RESULTS rows of a float for each track: the parameters, their packed covariance, and the
 * chi-square.
 */
typedef struct __attribute__((aligned(16))) hit {
    float x, y, z, variance;
} hit;

typedef struct fit_problem {
    int32_t tracks;
    const uint32_t *offsets; /* of each track's hits, and their end */
    const hit *hits;
} fit_problem;

enum { FIT_COVARIANCE = 5, FIT_CHI2 = 20, FIT_RESULTS = 21 };
#define FIT_FIELD 1e-3F
#define FIT_SCATTERING 1e-7F
#define FIT_FIRST_VARIANCE 1e-4F

/*
 * Clustering by density, after CLUE. A point's density is its weight and half those of its neighbours within
 * a distance of 1. It follows its nearest denser neighbour; with none, it is a seed if it is dense enough,
 * and else an outlier. The result is each point's seed as an int32_t, or -1. Points keep two tiles away from
 * the edges of the square.
 */
typedef struct clustering_problem {
    int32_t points, side; /* the square has `side` by `side` tiles, each 1 wide */
    const float *x, *y, *weight;
} clustering_problem;

#define SEED_DENSITY 3.0F

/* Compares two values, and breaks a tie by the two indices. */
#define IS_ABOVE(value, index, other_value, other_index) \
    ((value) > (other_value) || ((value) == (other_value) && (index) > (other_index)))

/*
 * Monte Carlo histories, each of which adds to five sums. A look-up, after XSBench, draws an energy and a
 * material, and interpolates the cross-sections of the material's nuclides. The moments are those of a sum of
 * four uniform numbers, which is so cheap that the summing shows. The result is a tally.
 */
enum { SUMS = 5, NUCLIDES = 68, ENERGIES = 11303, ENERGY_BINS = 8192, MATERIALS = 12, RANDOM_KEY = 42 };

typedef struct tally {
    double sums[SUMS];
} tally;

typedef struct __attribute__((aligned(16))) cross_sections {
    double energy, values[SUMS];
} cross_sections;

typedef struct __attribute__((aligned(16))) ingredient {
    double density;
    int32_t nuclide;
} ingredient;

typedef struct nuclear_data {
    cross_sections tables[NUCLIDES][ENERGIES];
    /* The entry of each table in which a bin of energy begins. */
    int32_t bin_starts[ENERGY_BINS + 1][NUCLIDES];
    int32_t offsets[MATERIALS + 1]; /* of each material's ingredients */
    ingredient ingredients[MATERIALS * NUCLIDES];
} nuclear_data;

typedef struct histories_problem {
    int32_t histories;
    const nuclear_data *data; /* NULL for the moments */
} histories_problem;

/* The product of two square matrices, whose size is a multiple of 128. */
typedef struct product_problem {
    int32_t size;
    const float *left, *right;
} product_problem;

/* The pull of all bodies, a multiple of 128, on each. The result has three rows of a float for each body. */
typedef struct __attribute__((aligned(16))) body {
    float x, y, z, mass;
} body;

typedef struct gravity_problem {
    int32_t count;
    const body *bodies;
} gravity_problem;

#define SOFTENING 1e-3F

/* One step of the heat equation, with a seven-point stencil. The result's faces are 0. */
typedef struct heat_problem {
    int64_t shape[3];
    const double *before;
} heat_problem;

#endif
