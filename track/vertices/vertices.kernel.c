/* From the peaks of the density to vertices, and each track's vertex. docs/fitting.md explains the method. */
#include "../fitting/tables.h"
#include "mixture.h"

enum { NO_CANDIDATE = -1 };

WEFT_FUNCTION bool is_peak(beam_density_const_view density, int32_t bin) {
    const uint32_t height = weft_at(density, height, bin);
    return height >= VERTEX_LEAST_PEAK && height > weft_at(density, height, bin - 1) &&
           height >= weft_at(density, height, bin + 1);
}

/* The number of candidates whose peaks lie below `z`. */
WEFT_FUNCTION int32_t count_peaks_below(vertex_candidates_view candidates, int32_t count, float z,
                                        vertex_cuts cuts) {
    const float place = (z - cuts.first_z) / cuts.bin_width;
    int32_t low = 0, high = count;
    while (low < high) {
        const int32_t middle = (low + high) / 2;
        if ((float)weft_at(candidates, bin, middle) < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

WEFT_FUNCTION void clear_sums(vertex_candidates_view candidates, int32_t candidate) {
    const vertex_sums none = {{0}, {0}, 0, 0, 0, 0, 0};
    weft_at(candidates, sums, candidate) = none;
}

/* Makes a candidate of each peak, tells each track which are within its reach, and counts them. */
WEFT_FUNCTION int32_t seed_candidates(weft_block block, vertex_candidates_view candidates,
                                      beam_lines_view lines, beam_density_const_view density,
                                      vertex_cuts cuts) {
    int32_t count = 0;
    WEFT_COMPACT(block, bin, 1, VERTEX_BINS - 1, is_peak(density, bin), &weft_at(candidates, bin, 0),
                 VERTEX_MAX_CANDIDATES, count);
    WEFT_LANES(block, candidate, count) {
        const vertex_estimate peak = {
            0, 0, cuts.first_z + cuts.bin_width * (float)weft_at(candidates, bin, candidate),
            VERTEX_FIRST_TRACKS};
        weft_at(candidates, estimate, candidate) = peak;
        weft_at(candidates, vertex_id, candidate) = 0;
        clear_sums(candidates, candidate);
    }
    WEFT_LANES(block, track, (int32_t)weft_rows(lines)) {
        const float z = weft_at(lines, line, track).z, error = weft_at(lines, line, track).z_error;
        const float reach = VERTEX_REACH_SIGMAS * error + VERTEX_EXTRA_REACH;
        weft_at(lines, first, track) = error > 0 ? count_peaks_below(candidates, count, z - reach, cuts) : 0;
        weft_at(lines, end, track) = error > 0 ? count_peaks_below(candidates, count, z + reach, cuts) : 0;
    }
    weft_barrier(block);
    return count;
}

WEFT_FUNCTION void share_out_track(vertex_candidates_view candidates, beam_lines_view lines, int32_t track,
                                   bool is_in_space) {
    const beam_line line = weft_at(lines, line, track);
    const int32_t first = weft_at(lines, first, track), end = weft_at(lines, end, track);
    const float per_total = 1 / vertex_total_density(&line, candidates, first, end);
    for (int32_t candidate = first; candidate < end; candidate++) {
        const vertex_match match = vertex_match_of(&line, weft_at(candidates, estimate, candidate));
        const float share = match.density * per_total;
        if (!(share > VERTEX_LEAST_SHARE))
            continue;
        WEFT_GLOBAL vertex_sums *sums = &weft_at(candidates, sums, candidate);
        vertex_add(&sums->tracks, share);
        if (is_in_space)
            vertex_add_in_space(sums, &line, match, share);
        else
            vertex_add_along_beam(sums, &line, match, share);
    }
}

/* Whether a more precise candidate lies within the errors. Of two equal ones, the first is kept. */
WEFT_FUNCTION bool has_better_twin(vertex_candidates_view candidates, int32_t count, int32_t candidate,
                                   vertex_cuts cuts) {
    const float z = weft_at(candidates, estimate, candidate).z,
                variance = weft_at(candidates, variance, candidate)[VERTEX_Z];
    const int32_t end = count_peaks_below(candidates, count, z + VERTEX_MERGING_REACH, cuts);
    for (int32_t other = count_peaks_below(candidates, count, z - VERTEX_MERGING_REACH, cuts); other < end;
         other++) {
        if (weft_at(candidates, estimate, other).tracks == 0)
            continue;
        const float other_variance = weft_at(candidates, variance, other)[VERTEX_Z];
        const bool is_better = other_variance < variance || (other_variance == variance && other < candidate);
        if (is_better && squared(weft_at(candidates, estimate, other).z - z) <
                             squared(VERTEX_MERGING_SIGMAS) * (variance + other_variance))
            return true;
    }
    return false;
}

WEFT_FUNCTION bool is_weak(vertex_candidates_view candidates, int32_t candidate, vertex_cuts cuts) {
    return weft_at(candidates, estimate, candidate).tracks < VERTEX_LEAST_TRACKS ||
           vertex_value_of(weft_at(candidates, sums, candidate).significance) < cuts.min_significance;
}

WEFT_FUNCTION void fit_round(weft_block block, vertex_candidates_view candidates, int32_t count,
                             beam_lines_view lines, int32_t round_number, vertex_cuts cuts) {
    WEFT_LANES(block, track, (int32_t)weft_rows(lines))
        if (weft_at(lines, line, track).is_fitted)
            share_out_track(candidates, lines, track, round_number >= VERTEX_ROUNDS_ALONG_BEAM);
    weft_barrier(block);
    WEFT_LANES(block, candidate, count)
        vertex_solve(&weft_at(candidates, estimate, candidate), weft_at(candidates, variance, candidate),
                     &weft_at(candidates, sums, candidate), cuts.beam_width);
    weft_barrier(block);
    /* After the first round the candidates are still too close to their peaks to be judged. */
    WEFT_LANES(block, candidate, count)
        weft_at(candidates, is_rejected, candidate) =
            round_number > 0 && weft_at(candidates, estimate, candidate).tracks > 0 &&
            (has_better_twin(candidates, count, candidate, cuts) ||
             (round_number == VERTEX_ROUNDS - 1 && is_weak(candidates, candidate, cuts)));
    weft_barrier(block);
    WEFT_LANES(block, candidate, count) {
        if (weft_at(candidates, is_rejected, candidate))
            weft_at(candidates, estimate, candidate).tracks = 0;
        clear_sums(candidates, candidate);
    }
    weft_barrier(block);
}

/* Adds a track to the chi2 of the vertices that share it, and returns the one that has most of it, if any
 * has. */
WEFT_FUNCTION int32_t assign_track(vertex_candidates_view candidates, beam_lines_view lines, int32_t track) {
    const beam_line line = weft_at(lines, line, track);
    const int32_t first = weft_at(lines, first, track), end = weft_at(lines, end, track);
    const float per_total = 1 / vertex_total_density(&line, candidates, first, end);
    int32_t owner = NO_CANDIDATE;
    for (int32_t candidate = first; candidate < end; candidate++) {
        const vertex_match match = vertex_match_of(&line, weft_at(candidates, estimate, candidate));
        const float share = match.density * per_total;
        owner = share > 0.5F ? candidate : owner;
        if (line.is_fitted && share > VERTEX_LEAST_SHARE) {
            WEFT_GLOBAL vertex_sums *sums = &weft_at(candidates, sums, candidate);
            vertex_add(&sums->tracks, share);
            vertex_add(&sums->chi2, share * vertex_chi2(line.own, match.d0, match.z0));
        }
    }
    return owner;
}

WEFT_FUNCTION void write_vertex(vertices_view vertices, int32_t row, vertex_candidates_view candidates,
                                int32_t candidate, vertex_cuts cuts) {
    const vertex_estimate vertex = weft_at(candidates, estimate, candidate);
    WEFT_GLOBAL const vertex_sums *sums = &weft_at(candidates, sums, candidate);
    weft_at(vertices, vertex_id, row) = (uint32_t)row + 1;
    weft_at(vertices, n_tracks, row) = (uint32_t)sums->assigned;
    weft_at(vertices, x, row) = vertex.x + cuts.beam_x;
    weft_at(vertices, y, row) = vertex.y + cuts.beam_y;
    weft_at(vertices, z, row) = vertex.z;
    weft_at(vertices, var_x, row) = weft_at(candidates, variance, candidate)[VERTEX_X];
    weft_at(vertices, var_y, row) = weft_at(candidates, variance, candidate)[VERTEX_Y];
    weft_at(vertices, var_z, row) = weft_at(candidates, variance, candidate)[VERTEX_Z];
    /* Each track measures two things, and so does the beam. */
    weft_at(vertices, chi2, row) =
        vertex_value_of(sums->chi2) + (squared(vertex.x) + squared(vertex.y)) / squared(cuts.beam_width);
    weft_at(vertices, ndf, row) = 2 * (vertex_value_of(sums->tracks) + 1) - VERTEX_AXES;
    weft_at(vertices, sum_pt2, row) = vertex_value_of(sums->pt2);
}

/* For one block. `vertices` has room for half as many rows as there are tracks. */
WEFT_DEFINE_KERNEL_WITH(fit_vertices, block, arg, VERTEX_LANES, weft_no_shared, unused,
                        VIEW(beam_density_const, density), VIEW(beam_lines, lines),
                        VIEW(vertex_candidates, candidates), VIEW(tracks, tracks), VIEW(vertices, vertices),
                        VALUE(vertex_cuts, cuts)) {
    const int32_t track_count = (int32_t)weft_rows(arg.lines);
    const int32_t count = seed_candidates(block, arg.candidates, arg.lines, arg.density, arg.cuts);
    for (int32_t round_number = 0; round_number < VERTEX_ROUNDS; round_number++)
        fit_round(block, arg.candidates, count, arg.lines, round_number, arg.cuts);

    WEFT_LANES(block, track, track_count) {
        const int32_t owner = assign_track(arg.candidates, arg.lines, track);
        weft_at(arg.lines, candidate, track) = owner;
        if (owner == NO_CANDIDATE)
            continue;
        WEFT_GLOBAL vertex_sums *sums = &weft_at(arg.candidates, sums, owner);
        const float per_pt2 =
            squared(weft_at(arg.tracks, qop, track)) * (1 + squared(weft_at(arg.lines, line, track).slope));
        vertex_add(&sums->pt2, 1 / per_pt2);
        weft_atomic_add(&sums->assigned, 1, WEFT_BLOCK, WEFT_RELAXED);
    }

    int32_t kept = 0;
    WEFT_COMPACT(block, candidate, 0, count, weft_at(arg.candidates, sums, candidate).assigned >= 2,
                 &weft_at(arg.candidates, kept, 0), VERTEX_MAX_CANDIDATES, kept);
    WEFT_LANES(block, row, kept)
        weft_at(arg.candidates, kept_z, row) =
            weft_at(arg.candidates, estimate, weft_at(arg.candidates, kept, row)).z;
    weft_block_sort(block, &weft_at(arg.candidates, kept_z, 0), &weft_at(arg.candidates, kept, 0), kept);
    WEFT_LANES(block, row, kept) {
        const int32_t candidate = weft_at(arg.candidates, kept, row);
        weft_at(arg.candidates, vertex_id, candidate) = (uint32_t)row + 1;
        write_vertex(arg.vertices, row, arg.candidates, candidate, arg.cuts);
    }
    WEFT_ONCE(block)
        weft_set_rows(arg.vertices, kept);
    weft_barrier(block);
    WEFT_LANES(block, track, track_count) {
        const int32_t owner = weft_at(arg.lines, candidate, track);
        weft_at(arg.tracks, vertex_id, track) =
            owner == NO_CANDIDATE ? 0 : weft_at(arg.candidates, vertex_id, owner);
    }
}
