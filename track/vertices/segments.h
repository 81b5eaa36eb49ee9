/**
 * Cuts the beam into segments, so that a block can do all the rounds of a segment's fit with barriers in
 * place of launches. The cuts lie in gaps between the collisions, and so separate few tracks from their
 * vertex.
 */
#ifndef TRACK_VERTICES_SEGMENTS_H
#define TRACK_VERTICES_SEGMENTS_H

#include "../propagation/series.h"
#include "tables.h"
#include "tuning.h"

enum { SEGMENT_BINS = VERTEX_BINS / VERTEX_SEGMENTS };
/* A cut is one of this many even bins, which span half a segment. It is judged by the density at 5 points. */
enum { CUT_CHOICES = SEGMENT_BINS / 4, CUT_PROBE_SPACING = 8 };

WEFT_FUNCTION uint64_t density_around(beam_density_const_view density, int32_t bin) {
    uint64_t sum = 0;
    WEFT_UNROLL
    for (int32_t probe = -2; probe <= 2; probe++)
        sum += weft_at(density, height, bin + probe * CUT_PROBE_SPACING);
    return sum;
}

/** The first bin of a segment: the emptiest one near an even division of the beam. */
WEFT_FUNCTION int32_t find_cut(weft_block block, beam_density_const_view density, int32_t segment) {
    if (segment == 0 || segment == VERTEX_SEGMENTS)
        return segment * SEGMENT_BINS;
    const int32_t lowest = segment * SEGMENT_BINS - CUT_CHOICES;
    const uint64_t best =
        WEFT_BLOCK_MIN(block, choice, CUT_CHOICES,
                       density_around(density, lowest + 2 * choice) * CUT_CHOICES + (uint64_t)choice);
    return lowest + 2 * (int32_t)(best % CUT_CHOICES);
}

WEFT_FUNCTION float z_of_bin(int32_t bin, vertex_cuts cuts) {
    return cuts.first_z + cuts.bin_width * (float)bin;
}

WEFT_FUNCTION bool is_peak(beam_density_const_view density, int32_t bin) {
    const uint32_t before = weft_at(density, height, bin - 1), height = weft_at(density, height, bin),
                   after = weft_at(density, height, bin + 1);
    return (height >= VERTEX_LEAST_PEAK) & (height > before) & (height >= after);
}

/** Lists the bins of the segment's peaks, and returns where that list ends. */
WEFT_FUNCTION int32_t list_peaks(weft_block block, beam_segment segment, vertex_candidates_view candidates,
                                 beam_density_const_view density) {
    int32_t end = segment.first_candidate;
    WEFT_COMPACT(block, bin, segment.first_bin + 1, segment.end_bin - 1, is_peak(density, bin),
                 &weft_at(candidates, bin, 0), VERTEX_MAX_CANDIDATES, end);
    return end;
}

/** The segments share the tracks out, so each one's list begins after the tracks of all those before it. */
WEFT_FUNCTION void list_tracks_of(weft_block block, beam_segment *segment, beam_lines_view lines) {
    WEFT_GLOBAL const int32_t *bins = &weft_at(lines, bin, 0);
    const int32_t count = (int32_t)weft_rows(lines), low = segment->first_bin, high = segment->end_bin;
    int32_t end = WEFT_BLOCK_SUM(block, track, count, (int32_t)(bins[track] < low));
    segment->first_track = end;
    WEFT_COMPACT(block, track, 0, count, (uint32_t)(bins[track] - low) < (uint32_t)(high - low),
                 &weft_at(lines, listed, 0), count, end);
    segment->end_track = end;
}

/** Finds the segment's bins, peaks and tracks. One that has no peaks gets no tracks. */
WEFT_FUNCTION beam_segment open_segment(weft_block block, int32_t index, beam_density_const_view density,
                                        vertex_candidates_view candidates, beam_lines_view lines) {
    beam_segment segment = {0, 0, 0, 0, 0, 0, 0};
    segment.first_bin = find_cut(block, density, index);
    segment.end_bin = find_cut(block, density, index + 1);
    segment.first_candidate = segment.first_bin / 2;
    segment.end_candidate = list_peaks(block, segment, candidates, density);
    if (segment.end_candidate > segment.first_candidate)
        list_tracks_of(block, &segment, lines);
    return segment;
}

/** The first of the segment's candidates whose peak is not below `z`. The search has no branch to mispredict.
 */
WEFT_FUNCTION int32_t first_peak_from(vertex_candidates_view candidates, beam_segment segment, float z,
                                      vertex_cuts cuts) {
    const int32_t bin = slot_of((z - cuts.first_z) / cuts.bin_width + 1, VERTEX_BINS);
    int32_t low = segment.first_candidate;
    for (int32_t count = segment.end_candidate - low; count > 1; count -= count / 2)
        low += weft_at(candidates, bin, low + count / 2) < bin ? count / 2 : 0;
    return low + (weft_at(candidates, bin, low) < bin);
}

/** Roughly the share of a Gaussian that lies more than `sigmas` above its mean. */
WEFT_FUNCTION float tail_beyond(float sigmas) {
    return 0.5F * squared(larger(1 - 0.4F * sigmas, 0));
}

/**
 * Tells a track which candidates are within its reach. Those beyond the cuts are not known here, so they
 * count as background, as dense as the tracks of this segment.
 */
WEFT_FUNCTION void place_in_segment(WEFT_GLOBAL beam_line *line, beam_segment segment,
                                    vertex_candidates_view candidates, vertex_cuts cuts) {
    const float z = line->z, error = line->z_error, reach = VERTEX_REACH_SIGMAS * error + VERTEX_EXTRA_REACH;
    const float low = z_of_bin(segment.first_bin, cuts), high = z_of_bin(segment.end_bin, cuts);
    const float density = (float)(segment.end_track - segment.first_track) / (high - low);
    line->first = (int16_t)first_peak_from(candidates, segment, z - reach, cuts);
    line->end = (int16_t)first_peak_from(candidates, segment, z + reach, cuts);
    line->background =
        VERTEX_BACKGROUND + density * (tail_beyond((z - low) / error) + tail_beyond((high - z) / error));
}

#endif
