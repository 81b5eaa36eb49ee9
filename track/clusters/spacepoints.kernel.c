/* Cells to clusters to spacepoints, or hits to spacepoints. */
#include "labelling.h"
#include "points.h"

enum { ROOT_PIECE = 2 * CLUSTER_CHUNK };

typedef struct cluster_shared {
    weft_index mailbox;
    int32_t roots[ROOT_PIECE];
} cluster_shared;

/* One lane sums a cluster in the order of its cells, so that every device rounds alike. */
WEFT_FUNCTION void measure_cluster(points_from_cells_arguments arg, int32_t root, weft_index row) {
    double charge = 0, u_moment = 0, v_moment = 0;
    uint32_t cell_count = 0;
    const int32_t last = weft_at(arg.labels, last, root);
    for (int32_t cell = root; cell <= last; cell++) {
        const uint32_t channel = weft_at(arg.cells, channel, cell);
        const uint32_t is_member = weft_at(arg.labels, parent, cell) == root;
        const double value = weft_at(arg.cells, value, cell) * (float)is_member;
        charge += value;
        u_moment += value * (channel & 0xFFFF);
        v_moment += value * (channel >> 16);
        cell_count += is_member;
    }
    const uint32_t module = weft_at(arg.cells, module, root);
    const modules_const_view modules = arg.modules;
    const double per_charge = 1 / charge;
    const float u = (float)(u_moment * per_charge * weft_at(modules, u_pitch, module) +
                            weft_at(modules, u_origin, module));
    const float v = (float)(v_moment * per_charge * weft_at(modules, v_pitch, module) +
                            weft_at(modules, v_origin, module));
    weft_at(arg.points, id, row) = (uint32_t)root;
    weft_at(arg.points, module, row) = module;
    weft_at(arg.points, cell_count, row) = cell_count;
    weft_at(arg.points, u, row) = u;
    weft_at(arg.points, v, row) = v;
    weft_at(arg.points, x, row) =
        weft_at(modules, x, module) + (weft_at(modules, u_x, module) * u + weft_at(modules, v_x, module) * v);
    weft_at(arg.points, y, row) =
        weft_at(modules, y, module) + (weft_at(modules, u_y, module) * u + weft_at(modules, v_y, module) * v);
    weft_at(arg.points, z, row) =
        weft_at(modules, z, module) + (weft_at(modules, u_z, module) * u + weft_at(modules, v_z, module) * v);
}

WEFT_KERNEL_WITH(points_from_cells, block, arg, CLUSTER_LANES, cluster_shared, shared) {
    const int32_t cell_count = (int32_t)weft_rows(arg.cells);
    WEFT_FOR(block, once, 1) {
        weft_set_rows(arg.labels, cell_count);
    }
    WEFT_BLOCKS(block, chunk, (cell_count + CLUSTER_CHUNK - 1) / CLUSTER_CHUNK) {
        const int32_t chunk_end = weft_min(((int32_t)chunk + 1) * CLUSTER_CHUNK, cell_count);
        const int32_t first = next_gap(arg.cells, (int32_t)chunk * CLUSTER_CHUNK, chunk_end);
        if (first == chunk_end)
            continue;
        const int32_t end = next_gap(arg.cells, chunk_end, cell_count);
        label_cells(block, arg.cells, arg.labels, first, end);

        for (int32_t piece = first; piece < end; piece += ROOT_PIECE) {
            int32_t root_count = 0;
            WEFT_COMPACT(block, cell, piece, weft_min(piece + ROOT_PIECE, end),
                         weft_at(arg.labels, parent, cell) == cell, shared->roots, ROOT_PIECE, root_count);
            const row_range rows = reserve_points(block, arg.points, root_count, &shared->mailbox);
            WEFT_LANES(block, k, rows.count) {
                measure_cluster(arg, shared->roots[k], rows.first + k);
            }
            classify_points(block, arg.points, rows, arg.bins, arg.selection);
        }
    }
}

WEFT_FUNCTION void project_hit(points_from_hits_arguments arg, int32_t hit, weft_index row) {
    const uint32_t module = weft_at(arg.hits, module, hit);
    const modules_const_view modules = arg.modules;
    const float x = weft_at(arg.hits, x, hit), y = weft_at(arg.hits, y, hit), z = weft_at(arg.hits, z, hit);
    const float dx = x - weft_at(modules, x, module), dy = y - weft_at(modules, y, module);
    const float dz = z - weft_at(modules, z, module);
    weft_at(arg.points, id, row) = (uint32_t)hit;
    weft_at(arg.points, module, row) = module;
    weft_at(arg.points, cell_count, row) = 0;
    weft_at(arg.points, u, row) = dx * weft_at(modules, u_x, module) + dy * weft_at(modules, u_y, module) +
                                  dz * weft_at(modules, u_z, module);
    weft_at(arg.points, v, row) = dx * weft_at(modules, v_x, module) + dy * weft_at(modules, v_y, module) +
                                  dz * weft_at(modules, v_z, module);
    weft_at(arg.points, x, row) = x;
    weft_at(arg.points, y, row) = y;
    weft_at(arg.points, z, row) = z;
}

WEFT_KERNEL_WITH(points_from_hits, block, arg, CLUSTER_LANES, weft_index, mailbox) {
    const int32_t hit_count = (int32_t)weft_rows(arg.hits);
    WEFT_BLOCKS(block, chunk, (hit_count + CLUSTER_CHUNK - 1) / CLUSTER_CHUNK) {
        const int32_t first = (int32_t)chunk * CLUSTER_CHUNK;
        const row_range rows =
            reserve_points(block, arg.points, weft_min(hit_count - first, (int32_t)CLUSTER_CHUNK), mailbox);
        WEFT_LANES(block, k, rows.count) {
            project_hit(arg, first + k, rows.first + k);
        }
        classify_points(block, arg.points, rows, arg.bins, arg.selection);
    }
}
