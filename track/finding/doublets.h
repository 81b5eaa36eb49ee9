/** Pairs of hits that a track from near the beam could have left. */
#ifndef TRACK_FINDING_DOUBLETS_H
#define TRACK_FINDING_DOUBLETS_H

#include "grid.h"
#include "odds.h"

/** Hits that are closer in radius than this, in mm, say nothing about a track's direction. */
#define MIN_DOUBLET_GAP 1.0F

/** The entries in those rows of the outer layer that a pairing can use. */
WEFT_FUNCTION entry_run outer_entries(const event_hits *event, WEFT_GLOBAL const layer_pairing *pairing) {
    const layer_grid grid = weft_at(event->grids, grid, pairing->outer);
    const int32_t first_row = grid_row(&grid, pairing->outer_low),
                  end_row = grid_row(&grid, pairing->outer_high) + 1;
    const entry_run run = {weft_at(event->cells, first, grid.first_cell + first_row * grid.columns),
                           weft_at(event->cells, first, grid.first_cell + end_row * grid.columns)};
    return run;
}

/** Where on the inner layer the partners of an outer hit can be. */
typedef struct partner_search {
    float min_slope, max_slope; /* of the line between the two, in dz/dr */
    float path_per_radius;      /* the most by which the transverse path can exceed the gap in radius */
    float low, high, half_phi;
    float phi_per_radius; /* the most by which phi can differ for each mm between the two */
    float phi, radius, z; /* of the outer hit */
    grid_window window;   /* it has no rows if there can be no partner */
} partner_search;

/** The slopes that reach the luminous region, that the pairing serves, and that the outer cluster allows. */
WEFT_FUNCTION void limit_slopes(partner_search *search, const pass_cuts *pass, slope_range served,
                                float z_from_beam, float radius, slope_range cluster) {
    const float per_radius = 1 / radius, steepest = cluster.most * search->path_per_radius;
    float least = larger(larger((z_from_beam - pass->max_z0) * per_radius, served.least), -steepest);
    float most = smaller(smaller((z_from_beam + pass->max_z0) * per_radius, served.most), steepest);
    least = least > -cluster.least ? larger(least, cluster.least) : least;
    most = most < cluster.least ? smaller(most, -cluster.least) : most;
    search->min_slope = least;
    search->max_slope = most;
}

/** The stretch of the inner layer that lines of those slopes cross, at its front or its back. */
WEFT_FUNCTION void limit_stretch(partner_search *search, const track_layer *inner, grid_entry outer) {
    const float gap = (inner->is_disc ? outer.z : outer.radius) - inner->position;
    const float per_min_slope = 1 / search->min_slope, per_max_slope = 1 / search->max_slope;
    const float first_rate = inner->is_disc ? per_min_slope : search->min_slope;
    const float second_rate = inner->is_disc ? per_max_slope : search->max_slope;
    const float along = inner->is_disc ? outer.radius : outer.z;
    const float first = along - first_rate * gap, first_reach = weft_abs(first_rate) * inner->half_depth;
    const float second = along - second_rate * gap, second_reach = weft_abs(second_rate) * inner->half_depth;
    search->low = smaller(first - first_reach, second - second_reach);
    search->high = larger(first + first_reach, second + second_reach);
}

WEFT_FUNCTION partner_search search_for_partners(const pass_cuts *pass, slope_range served,
                                                 const track_layer *inner, const layer_grid *grid,
                                                 grid_entry outer, slope_range cluster) {
    /* At radius r, a circle through the beam has turned by 2 asin(curvature r / 2), and phi has by half of
     * that. */
    const float outer_sine = smaller(0.5F * pass->max_curvature * outer.radius, 0.9F);
    partner_search search;
    search.path_per_radius = 1 / weft_sqrt(1 - squared(outer_sine));
    limit_slopes(&search, pass, served, outer.z - pass->beam_z, outer.radius, cluster);
    limit_stretch(&search, inner, outer);

    const float disc_radius = larger(search.low, inner->low),
                cylinder_radius = inner->position - inner->half_depth;
    const float inner_radius = inner->is_disc ? disc_radius : cylinder_radius;
    const float inner_sine = outer_sine * inner_radius / outer.radius;
    const float from_bending =
        outer_sine * arcsine_ratio(squared(outer_sine)) - inner_sine * arcsine_ratio(squared(inner_sine));
    const float from_d0 = 0.5F * pass->max_d0 * (1 / inner_radius - 1 / outer.radius);
    search.half_phi = smaller(from_bending + from_d0, GRID_OVERHANG);
    search.phi_per_radius =
        0.5F * (pass->max_curvature * search.path_per_radius + pass->max_d0 / (inner_radius * outer.radius));
    search.phi = outer.phi;
    search.radius = outer.radius;
    search.z = outer.z;
    search.window = window_in(grid, outer.phi, search.half_phi, search.low, search.high);
    /* A line that is nearly flat could cross a disc anywhere, so there the slopes must have one sign. */
    const float one_sign = weft_fma((float)inner->is_disc, search.min_slope * search.max_slope - 1, 1.0F);
    const bool is_open = (search.min_slope < search.max_slope) & (search.high > inner->low) &
                         (search.low < inner->high) & (from_bending + from_d0 > 0) & (one_sign > 0) &
                         !is_copy(outer);
    search.window.rows &= -(int32_t)is_open;
    return search;
}

/** The cuts that need no division, as the least of their margins, which takes half the instructions of
 * comparing each. */
WEFT_FUNCTION bool may_be_partner(const partner_search *search, grid_entry inner, slope_range cluster) {
    const float dr = search->radius - inner.radius, dz = search->z - inner.z;
    const float in_phi =
        smaller(search->half_phi, search->phi_per_radius * dr) - weft_abs(search->phi - inner.phi);
    const float in_slope =
        smaller(weft_fma(-search->min_slope, dr, dz), weft_fma(search->max_slope, dr, -dz));
    const float in_length = smaller(weft_fma(-cluster.least, dr, weft_abs(dz)),
                                    weft_fma(cluster.most * search->path_per_radius, dr, -weft_abs(dz)));
    return smaller(smaller(in_phi, dr - MIN_DOUBLET_GAP), smaller(in_slope, in_length)) >= 0;
}

/** The helix through two hits and the beam. Paths are transverse, and count from the beam. */
typedef struct doublet {
    float curvature, slope, z0;
    float inner_radius, inner_path;
    float outer_radius, outer_path, outer_phi;
} doublet;

WEFT_FUNCTION float path_from_beam(float curvature, float radius) {
    return radius * arcsine_ratio(squared(0.5F * curvature * radius));
}

WEFT_FUNCTION doublet doublet_of(grid_entry inner, grid_entry outer) {
    /* A chord of a circle is its diameter times the sine of the angle under which the beam sees it. */
    const float angle = outer.phi - inner.phi, angle2 = angle * angle;
    const float chord2 = squared(outer.radius - inner.radius) +
                         2 * inner.radius * outer.radius * angle2 * versine_ratio(angle2);
    doublet pair;
    pair.inner_radius = inner.radius;
    pair.outer_radius = outer.radius;
    pair.outer_phi = outer.phi;
    pair.curvature = 2 * angle * sine_ratio(angle2) / weft_sqrt(chord2);
    pair.inner_path = path_from_beam(pair.curvature, inner.radius);
    pair.outer_path = path_from_beam(pair.curvature, outer.radius);
    pair.slope = (outer.z - inner.z) / (pair.outer_path - pair.inner_path);
    pair.z0 = outer.z - pair.slope * pair.outer_path;
    return pair;
}

/** A track that crosses a layer more obliquely than this sine is about to turn back, and makes no seed. */
#define MAX_CROSSING_SINE 0.85F

/** To a displaced track, the circle through the beam can give up to twice its true curvature. */
WEFT_FUNCTION bool is_plausible(const doublet *pair, const pass_cuts *pass, slope_range inner_cluster) {
    const float curvature = weft_abs(pair->curvature);
    return (curvature <= pass->max_curvature * (pass->max_d0 > 0 ? 2.0F : 1.0F)) &
           (0.5F * curvature * pair->outer_radius <= MAX_CROSSING_SINE) &
           length_fits(inner_cluster.least, inner_cluster.most, pair->slope);
}

#endif
