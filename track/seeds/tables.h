/** The tables of the reconstruction, in the order in which they are filled. */
#ifndef TRACK_KERNELS_TABLES_H
#define TRACK_KERNELS_TABLES_H

#include <weft/schema.h>

/* `u_origin` and `v_origin` are the middle of channel 0, the first with the drift. */
#define TRACK_MODULES(SCALAR, COLUMN, JAGGED) \
    COLUMN(float, x)                          \
    COLUMN(float, y)                          \
    COLUMN(float, z)                          \
    COLUMN(float, u_x)                        \
    COLUMN(float, u_y)                        \
    COLUMN(float, u_z)                        \
    COLUMN(float, v_x)                        \
    COLUMN(float, v_y)                        \
    COLUMN(float, v_z)                        \
    COLUMN(float, u_origin)                   \
    COLUMN(float, v_origin)                   \
    COLUMN(float, u_pitch)                    \
    COLUMN(float, v_pitch)
WEFT_TABLE(modules, TRACK_MODULES, WEFT_AOS);

/* In order of (module, channel), where a channel is ch1 << 16 | ch0. */
#define TRACK_CELLS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, module)                \
    COLUMN(uint32_t, channel)               \
    COLUMN(float, value)
WEFT_TABLE(cells, TRACK_CELLS, WEFT_SOA);

#define TRACK_HITS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, module)               \
    COLUMN(float, x)                       \
    COLUMN(float, y)                       \
    COLUMN(float, z)
WEFT_TABLE(hits, TRACK_HITS, WEFT_SOA);

/* A row for each cell. In the end `parent` is its cluster's first cell, and that cell's `last` the cluster's
 * last. */
#define TRACK_LABELS(SCALAR, COLUMN, JAGGED) \
    COLUMN(int32_t, parent)                  \
    COLUMN(int32_t, last)
WEFT_TABLE(labels, TRACK_LABELS, WEFT_SOA);

/* `bin` is negative for a point that is not used; `rank` is its place in its bin, and `zone` is from zones.h.
 */
#define TRACK_POINTS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, id)                     \
    COLUMN(uint32_t, module)                 \
    COLUMN(uint32_t, cell_count)             \
    COLUMN(float, u)                         \
    COLUMN(float, v)                         \
    COLUMN(float, x)                         \
    COLUMN(float, y)                         \
    COLUMN(float, z)                         \
    COLUMN(float, radius)                    \
    COLUMN(int32_t, bin)                     \
    COLUMN(int32_t, rank)                    \
    COLUMN(int32_t, zone)
WEFT_TABLE(points, TRACK_POINTS, WEFT_SOA);

/* Atomics on one cache line take turns, so each bin of phi has a line of its own. */
typedef struct bin_extent {
    int32_t count, first;
    int32_t padding[30];
} bin_extent;
#define TRACK_BINS(SCALAR, COLUMN, JAGGED) COLUMN(bin_extent, extent)
WEFT_TABLE(bins, TRACK_BINS, WEFT_SOA);

/* The rows of `points`, bin by bin. */
#define TRACK_BINNED(SCALAR, COLUMN, JAGGED) COLUMN(int32_t, point)
WEFT_TABLE(binned, TRACK_BINNED, WEFT_SOA);

/* A sector is a bin with its two neighbours. Each sector's points lie together here, zone by zone. */
#define TRACK_PARTNERS(SCALAR, COLUMN, JAGGED) \
    COLUMN(float, x)                           \
    COLUMN(float, y)                           \
    COLUMN(float, z)                           \
    COLUMN(float, radius)                      \
    COLUMN(int32_t, point)
WEFT_TABLE(partners, TRACK_PARTNERS, WEFT_SOA);

/* For each sector, ZONE_STRIDE rows: where each zone begins in `partners`, and then where the last one ends.
 */
#define TRACK_ZONES(SCALAR, COLUMN, JAGGED) COLUMN(int32_t, first)
WEFT_TABLE(zones, TRACK_ZONES, WEFT_SOA);

/* The points whose sector reaches far enough both inwards and outwards. */
#define TRACK_MIDDLES(SCALAR, COLUMN, JAGGED) \
    COLUMN(float, x)                          \
    COLUMN(float, y)                          \
    COLUMN(float, z)                          \
    COLUMN(float, radius)                     \
    COLUMN(int32_t, point)                    \
    COLUMN(int32_t, sector)
WEFT_TABLE(middles, TRACK_MIDDLES, WEFT_SOA);

/* The middles whose search does not fit in block-shared memory, and the most room that one of them needs. */
#define TRACK_CROWDED(SCALAR, COLUMN, JAGGED) \
    SCALAR(int32_t, room)                     \
    COLUMN(int32_t, middle)
WEFT_TABLE(crowded, TRACK_CROWDED, WEFT_SOA);

/* Working lists for the search of those middles. With one column, any layout is a plain array. */
#define TRACK_SCRATCH(SCALAR, COLUMN, JAGGED) COLUMN(int32_t, word)
WEFT_TABLE(scratch, TRACK_SCRATCH, WEFT_SOA);

/* The selected triplets, as rows of `points`. */
#define TRACK_TRIPLETS(SCALAR, COLUMN, JAGGED) \
    COLUMN(int32_t, bottom)                    \
    COLUMN(int32_t, middle)                    \
    COLUMN(int32_t, top)                       \
    COLUMN(float, weight)
WEFT_TABLE(triplets, TRACK_TRIPLETS, WEFT_SOA);

/* The scalars bring back what earlier stages asked for, so that one copy tells whether the event is whole. */
#define TRACK_SEEDS(SCALAR, COLUMN, JAGGED) \
    SCALAR(uint32_t, point_demand)          \
    SCALAR(uint32_t, seed_demand)           \
    SCALAR(int32_t, crowded_room)           \
    COLUMN(uint32_t, bottom)                \
    COLUMN(uint32_t, middle)                \
    COLUMN(uint32_t, top)                   \
    COLUMN(float, weight)                   \
    COLUMN(float, z_vertex)                 \
    COLUMN(float, loc0)                     \
    COLUMN(float, loc1)                     \
    COLUMN(float, phi)                      \
    COLUMN(float, theta)                    \
    COLUMN(float, qop)                      \
    COLUMN(float, var_qop)
WEFT_TABLE(seeds, TRACK_SEEDS, WEFT_SOA);

#endif
