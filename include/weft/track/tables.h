/**
 * The tables that the tracker takes, and those that it gives up to the seeds. Lengths are in mm, momenta in
 * GeV and angles in rad. Host code and kernels may both include this.
 */
#ifndef WEFT_TRACK_TABLES_H
#define WEFT_TRACK_TABLES_H

#include "../schema.h"

/** Stands where a row of another table is named, and there is none. */
#define WEFT_TRACK_NO_ROW 0xFFFFFFFFU

/**
 * A detector's flat modules, in any order, under the names of TrackML's detectors.csv: the ids, the centre,
 * the axes u and v, half the thickness, half the widths along u and v, and the pitches.
 */
#define WEFT_TRACK_MODULES(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, volume_id)                    \
    COLUMN(uint32_t, layer_id)                     \
    COLUMN(uint32_t, module_id)                    \
    COLUMN(double, cx)                             \
    COLUMN(double, cy)                             \
    COLUMN(double, cz)                             \
    COLUMN(double, rot_xu)                         \
    COLUMN(double, rot_yu)                         \
    COLUMN(double, rot_zu)                         \
    COLUMN(double, rot_xv)                         \
    COLUMN(double, rot_yv)                         \
    COLUMN(double, rot_zv)                         \
    COLUMN(double, module_t)                       \
    COLUMN(double, module_maxhu)                   \
    COLUMN(double, module_hv)                      \
    COLUMN(double, pitch_u)                        \
    COLUMN(double, pitch_v)
WEFT_TABLE(weft_track_modules, WEFT_TRACK_MODULES, WEFT_SOA);

/** An event's hits. No two have one `hit_id`. `module` is from weft_track_detector_find_module. */
#define WEFT_TRACK_HITS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint64_t, hit_id)                    \
    COLUMN(uint32_t, module)                    \
    COLUMN(float, x)                            \
    COLUMN(float, y)                            \
    COLUMN(float, z)
WEFT_TABLE(weft_track_hits, WEFT_TRACK_HITS, WEFT_SOA);

/** Hits that name their layers but no modules, for weft_track_detector_from_hits. */
#define WEFT_TRACK_LAYER_HITS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, volume_id)                       \
    COLUMN(uint32_t, layer_id)                        \
    COLUMN(float, x)                                  \
    COLUMN(float, y)                                  \
    COLUMN(float, z)
WEFT_TABLE(weft_track_layer_hits, WEFT_TRACK_LAYER_HITS, WEFT_SOA);

/** For each hit, the variances of its position along its module's axes. */
#define WEFT_TRACK_VARIANCES(SCALAR, COLUMN, JAGGED) \
    COLUMN(float, var_u)                             \
    COLUMN(float, var_v)
WEFT_TABLE(weft_track_variances, WEFT_TRACK_VARIANCES, WEFT_SOA);

/** An event's fired cells. `channel` is from weft_track_channel, and `value` is the charge, above zero. */
#define WEFT_TRACK_CELLS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, module)                     \
    COLUMN(uint32_t, channel)                    \
    COLUMN(float, value)
WEFT_TABLE(weft_track_cells, WEFT_TRACK_CELLS, WEFT_SOA);

/** The channel of the cell that is number `ch0` along u and `ch1` along v, both counted from 0. */
WEFT_FUNCTION uint32_t weft_track_channel(uint16_t ch0, uint16_t ch1) {
    return (uint32_t)ch1 << 16 | ch0;
}

/** For each row of one table, a row of another, or WEFT_TRACK_NO_ROW. */
#define WEFT_TRACK_LINKS(SCALAR, COLUMN, JAGGED) COLUMN(uint32_t, row)
WEFT_TABLE(weft_track_links, WEFT_TRACK_LINKS, WEFT_SOA);

/**
 * Spacepoints, in order of `id`. From hits, that is the hit's id, and `n_cells` is 0. From cells, it is the
 * place of the cluster's first cell among the sorted and merged cells, of which there are `cell_count`.
 */
#define WEFT_TRACK_SPACEPOINTS(SCALAR, COLUMN, JAGGED) \
    SCALAR(uint64_t, cell_count)                       \
    COLUMN(uint64_t, id)                               \
    COLUMN(uint32_t, volume_id)                        \
    COLUMN(uint32_t, layer_id)                         \
    COLUMN(uint32_t, module_id)                        \
    COLUMN(float, u)                                   \
    COLUMN(float, v)                                   \
    COLUMN(float, x)                                   \
    COLUMN(float, y)                                   \
    COLUMN(float, z)                                   \
    COLUMN(uint32_t, n_cells)
WEFT_TABLE(weft_track_spacepoints, WEFT_TRACK_SPACEPOINTS, WEFT_SOA);

/** A seed's weight, where it meets the beam, and the track's parameters at its bottom point. */
#define WEFT_TRACK_SEED_PARAMETERS(COLUMN) \
    COLUMN(float, weight)                  \
    COLUMN(float, z_vertex)                \
    COLUMN(float, loc0)                    \
    COLUMN(float, loc1)                    \
    COLUMN(float, phi)                     \
    COLUMN(float, theta)                   \
    COLUMN(float, qop)                     \
    COLUMN(float, var_qop)

/** Seeds, in order of (middle, bottom, top), which are ids of spacepoints. */
#define WEFT_TRACK_SEEDS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint64_t, bottom)                     \
    COLUMN(uint64_t, middle)                     \
    COLUMN(uint64_t, top)                        \
    WEFT_TRACK_SEED_PARAMETERS(COLUMN)
WEFT_TABLE(weft_track_seeds, WEFT_TRACK_SEEDS, WEFT_SOA);

/** For each spacepoint, its track, or 0 for none. */
#define WEFT_TRACK_TRACK_IDS(SCALAR, COLUMN, JAGGED) COLUMN(uint32_t, track_id)
WEFT_TABLE(weft_track_track_ids, WEFT_TRACK_TRACK_IDS, WEFT_SOA);

/** For each hit, in the event's order, its track, or 0 for none. */
#define WEFT_TRACK_ASSIGNMENT(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint64_t, hit_id)                          \
    COLUMN(uint32_t, track_id)
WEFT_TABLE(weft_track_assignment, WEFT_TRACK_ASSIGNMENT, WEFT_SOA);

#endif
