/**
 * The constants of the vertex stage. Kernels include this.
 *
 * They were chosen on TrackML's and ACTS' events at a pile-up of 200, for the most collisions found with
 * about 5% of fake vertices or fewer. Lengths are in mm.
 */
#ifndef TRACK_VERTICES_TUNING_H
#define TRACK_VERTICES_TUNING_H

/** What the settings and the beam decide. */
typedef struct vertex_cuts {
    float beam_x, beam_y, beam_width;
    float first_z, bin_width; /* of the density */
    float max_z_error, min_significance;
} vertex_cuts;

/** A track comes from the beam if its d0 is within this many standard deviations of 0. */
#define VERTEX_D0_SIGMAS 3.0F
/** A track with a larger error in z belongs to no vertex. */
#define VERTEX_MAX_ASSIGNED_ERROR 5.0F

/* Each track adds a bump to the density. It is narrower than the track's error, so that close collisions make
 * separate peaks; the fit then removes the peaks that are too many. */
#define VERTEX_BUMP_PER_ERROR 1.05F /* its half width */
#define VERTEX_LEAST_BUMP 0.03F
#define VERTEX_BUMP_UNIT 3072.0F /* the height of a bump with a half width of 1 */
#define VERTEX_LEAST_PEAK 4096U

/** A track is tried with the peaks within this many of its errors, and VERTEX_EXTRA_REACH. */
#define VERTEX_REACH_SIGMAS 4.5F
#define VERTEX_EXTRA_REACH 0.1F

/** The degrees of freedom of the Student distribution that the residuals are taken to follow. */
#define VERTEX_TAILS 8.0F
/** The tracks in each mm along the beam that come from no vertex that will be found. */
#define VERTEX_BACKGROUND 0.5F
/** The number of tracks that each candidate is credited with at first. */
#define VERTEX_FIRST_TRACKS 5.0F
/** A smaller share of a track is left out of the sums. */
#define VERTEX_LEAST_SHARE 0.01F

/* The first rounds move the candidates only along the beam, which is cheaper. Twice as many gain nothing. */
enum { VERTEX_ROUNDS_ALONG_BEAM = 3, VERTEX_ROUNDS = 5 };

/** Of two candidates within this many standard deviations of each other, the less precise is given up. */
#define VERTEX_MERGING_SIGMAS 3.0F
/** Only candidates whose peaks are this close are compared. */
#define VERTEX_MERGING_REACH 1.5F
/** A vertex needs this sum of shares, and two tracks of its own. */
#define VERTEX_LEAST_TRACKS 1.8F

/** A segment in the middle of the beam has about this many tracks at a pile-up of 200. */
enum { VERTEX_LANES = 512 };

#endif
