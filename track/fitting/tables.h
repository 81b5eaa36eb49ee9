/** The fitted tracks. Kernels include this. */
#ifndef TRACK_FITTING_TABLES_H
#define TRACK_FITTING_TABLES_H

#include <weft/schema.h>

/*
 * A row for each row of the found tracks, whose `track_id` is the row's number plus 1. The parameters hold at
 * the perigee, the track's closest approach to the beam: it passes through (-d0 sin(phi), d0 cos(phi), z0),
 * with x and y counted from the beam. The covariance is positive definite, and every value is finite.
 * `vertex_id` is 0 for a track of no vertex.
 */
#define TRACK_TRACKS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, track_id)               \
    COLUMN(uint32_t, n_hits)                 \
    COLUMN(uint32_t, n_holes)                \
    COLUMN(float, chi2)                      \
    COLUMN(uint32_t, ndf)                    \
    COLUMN(uint32_t, vertex_id)              \
    COLUMN(float, d0)                        \
    COLUMN(float, z0)                        \
    COLUMN(float, phi)                       \
    COLUMN(float, theta)                     \
    COLUMN(float, qop)                       \
    COLUMN(float, var_d0)                    \
    COLUMN(float, cov_d0z0)                  \
    COLUMN(float, cov_d0phi)                 \
    COLUMN(float, cov_d0theta)               \
    COLUMN(float, cov_d0qop)                 \
    COLUMN(float, var_z0)                    \
    COLUMN(float, cov_z0phi)                 \
    COLUMN(float, cov_z0theta)               \
    COLUMN(float, cov_z0qop)                 \
    COLUMN(float, var_phi)                   \
    COLUMN(float, cov_phitheta)              \
    COLUMN(float, cov_phiqop)                \
    COLUMN(float, var_theta)                 \
    COLUMN(float, cov_thetaqop)              \
    COLUMN(float, var_qop)
WEFT_TABLE(tracks, TRACK_TRACKS, WEFT_SOA);

#endif
