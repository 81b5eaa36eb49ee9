/*
 * A pass's seeds. A block takes a chunk of a pairing's outer hits, lists their possible partners on the inner
 * layer, and then gives each listed pair a lane, which looks for the third hit. No table holds the doublets.
 */
#include "kernels.h"
#include "triplets.h"

/* Two rows of the grids' entries. */
typedef struct entry_pair {
    int32_t inner, outer;
} entry_pair;

typedef struct pair_list {
    int32_t count; /* it may pass the capacity */
    uint32_t combinations;
    uint64_t all_combinations; /* of all blocks so far */
    entry_pair pair[MAX_LISTED_PAIRS];
} pair_list;

/* The limit on each term keeps the sum over a whole list within 32 bits. */
WEFT_FUNCTION void count_combinations(WEFT_SHARED pair_list *list, int32_t count) {
    weft_atomic_add(&list->combinations, (uint32_t)weft_min(count, 1 << 21), WEFT_BLOCK, WEFT_RELAXED);
}

/* Lists the partners of one outer hit that are among the entries `span`, in every LANES_PER_WINDOW'th row. */
WEFT_FUNCTION void list_partners(const event_hits *event, const pass_cuts *pass,
                                 WEFT_GLOBAL const layer_pairing *pairing, WEFT_SHARED pair_list *list,
                                 int32_t outer_index, int32_t first_row, entry_run span) {
    const grid_entry outer = weft_at(event->entries, entry, outer_index);
    if (is_copy(outer))
        return;
    const partner_search search = search_for_partners(event, pass, pairing, outer,
                                                      weft_at(event->entries, details, outer_index).slopes);
    if (search.is_empty)
        return;
    const layer_grid grid = weft_at(event->grids, grid, pairing->inner);
    const grid_window window = window_in(&grid, outer.phi, search.half_phi, search.low, search.high);
    int32_t tried = 0;
    for (int32_t row = first_row; row < window.rows; row += LANES_PER_WINDOW) {
        const entry_run run = window_row(event, window, row);
        for (int32_t index = weft_max(run.first, span.first); index < weft_min(run.end, span.end);
             index++, tried++) {
            if (!may_be_partner(&search, outer, weft_at(event->entries, entry, index),
                                weft_at(event->entries, details, index).slopes))
                continue;
            const int32_t slot = weft_atomic_add(&list->count, 1, WEFT_BLOCK, WEFT_RELAXED);
            if (slot < MAX_LISTED_PAIRS) {
                list->pair[slot].inner = index;
                list->pair[slot].outer = outer_index;
            }
        }
    }
    count_combinations(list, tried);
}

/* A doublet makes seeds with its two best third hits, since the best is often one of an overlapping module's.
 */
typedef struct best_thirds {
    int32_t entry, runner_up; /* or -1 */
    float chi2, runner_up_chi2;
} best_thirds;

WEFT_FUNCTION bool beats(const event_hits *event, int32_t entry, float chi2, int32_t rival,
                         float rival_chi2) {
    if (chi2 != rival_chi2 || rival < 0)
        return chi2 < rival_chi2;
    return weft_at(event->entries, details, entry).id < weft_at(event->entries, details, rival).id;
}

WEFT_FUNCTION best_thirds find_best_thirds(const event_hits *event, const pass_cuts *pass,
                                           WEFT_SHARED pair_list *list, const third_search *search) {
    const grid_window window = search->window;
    best_thirds best = {-1, -1, pass->max_seed_chi2, pass->max_seed_chi2};
    int32_t tried = 0;
    for (int32_t row = 0; row < window.rows; row++) {
        const entry_run run = window_row(event, window, row);
        for (int32_t index = run.first; index < run.end; index++, tried++) {
            const float chi2 = third_chi2(search, weft_at(event->entries, entry, index));
            if (!beats(event, index, chi2, best.runner_up, best.runner_up_chi2))
                continue;
            const bool is_best = beats(event, index, chi2, best.entry, best.chi2);
            best.runner_up = is_best ? best.entry : index;
            best.runner_up_chi2 = is_best ? best.chi2 : chi2;
            best.entry = is_best ? index : best.entry;
            best.chi2 = is_best ? chi2 : best.chi2;
        }
    }
    count_combinations(list, tried);
    return best;
}

WEFT_FUNCTION float length_odds_of(const event_hits *event, int32_t entry, float slope) {
    const slope_range cluster = weft_at(event->entries, details, entry).slopes;
    return length_odds(cluster.least, cluster.most, slope);
}

/* Adds a seed to the table, and bids for its hits. */
WEFT_FUNCTION void add_seed(find_seeds_arguments arg, const event_hits *event, const doublet *pair,
                            entry_pair two, int32_t third, float log_odds) {
    const bool is_outside = arg.pass.third_is_outside;
    const int32_t entries[SEED_HITS] = {is_outside ? two.inner : third, is_outside ? two.outer : two.inner,
                                        is_outside ? third : two.outer};
    hit_triplet seed;
    seed.hash = 0;
    WEFT_UNROLL
    for (int32_t i = 0; i < SEED_HITS; i++) {
        seed.hit[i] = weft_at(event->entries, entry, entries[i]).hit;
        seed.hash = hash_with(seed.hash, weft_at(event->entries, details, entries[i]).id);
    }
    seed.curvature = arg.pass.max_d0 > 0 ? curvature_through(event, &seed) : pair->curvature;
    seed.slope = pair->slope;
    seed.log_odds = log_odds;
    /* Three hits measure the curvature only roughly. */
    if (!(weft_abs(seed.curvature) < 1.2F * arg.pass.max_curvature))
        return;
    WEFT_UNROLL
    for (int32_t i = 0; i < SEED_HITS; i++)
        place_bid(arg.claims, seed.hit[i], bid_of(arg.auction, log_odds, seed.hash));
    const weft_index row = weft_append(arg.seeds);
    if (weft_fits(arg.seeds, row))
        weft_at(arg.seeds, seed, row) = seed;
}

/* `log_odds` are those that the seed would have with a third hit right on the helix, but for that hit's
 * length. */
WEFT_FUNCTION void complete_doublet(find_seeds_arguments arg, const event_hits *event,
                                    WEFT_SHARED pair_list *list, entry_pair two, const doublet *pair,
                                    const third_search *search, float log_odds) {
    const best_thirds best = find_best_thirds(event, &arg.pass, list, search);
    for (int32_t place = 0; place < (best.entry >= 0) + (best.runner_up >= 0); place++) {
        const int32_t third = place == 0 ? best.entry : best.runner_up;
        const float seed_odds = log_odds + length_odds_of(event, third, pair->slope) -
                                student_cost(place == 0 ? best.chi2 : best.runner_up_chi2, arg.tail_freedom);
        if (seed_odds >= arg.pass.min_seed_odds)
            add_seed(arg, event, pair, two, third, seed_odds);
    }
}

/* What a doublet needs of its two hits. */
typedef struct pair_hits {
    grid_entry inner, outer;
    slope_range inner_cluster, outer_cluster;
} pair_hits;

WEFT_FUNCTION pair_hits hits_of_pair(const event_hits *event, entry_pair two) {
    const pair_hits hits = {weft_at(event->entries, entry, two.inner),
                            weft_at(event->entries, entry, two.outer),
                            weft_at(event->entries, details, two.inner).slopes,
                            weft_at(event->entries, details, two.outer).slopes};
    return hits;
}

/* Returns how many pairs there are, which may be more than were listed. */
WEFT_FUNCTION int32_t list_pairs(weft_block block, const event_hits *event, const pass_cuts *pass,
                                 WEFT_GLOBAL const layer_pairing *pairing, WEFT_SHARED pair_list *list,
                                 entry_run outers, entry_run inners) {
    weft_barrier(block);
    WEFT_ONCE(block) {
        list->count = 0;
        list->combinations = 0;
    }
    weft_barrier(block);
    WEFT_LANES(block, k, (outers.end - outers.first) * LANES_PER_WINDOW) {
        list_partners(event, pass, pairing, list, outers.first + k / LANES_PER_WINDOW, k % LANES_PER_WINDOW,
                      inners);
    }
    weft_barrier(block);
    return list->count;
}

/* Adds the block's work to the pass's, and says whether that is still within the limit. */
WEFT_FUNCTION bool report_work(weft_block block, finding_status_view status, WEFT_SHARED pair_list *list) {
    weft_barrier(block);
    WEFT_ONCE(block) {
        list->all_combinations = weft_atomic_add(&weft_scalar(status, combinations),
                                                 (uint64_t)list->combinations, WEFT_GRID, WEFT_RELAXED);
    }
    weft_barrier(block);
    return list->all_combinations <= MAX_COMBINATIONS;
}

WEFT_KERNEL_WITH(find_seeds, block, arg, SEED_LANES, pair_list, list) {
    if (weft_scalar(arg.status, has_stopped))
        return;
    const event_hits event = EVENT_HITS_OF(arg);
    WEFT_GLOBAL const layer_pairing *pairing =
        &weft_at(arg.pairings, pairing, arg.first_pairing + weft_block_coordinate(block, 1));
    const layer_grid inner = weft_at(arg.grids, grid, pairing->inner),
                     outer = weft_at(arg.grids, grid, pairing->outer);
    const int32_t inner_end = inner.first_entry + inner.entry_count,
                  outer_end = outer.first_entry + outer.entry_count;
    const pass_cuts pass = arg.pass;
    const track_layer middle = *layer_at(&event, pass.third_is_outside ? pairing->outer : pairing->inner);
    const float central_bending = arg.apparatus->central_bending;
    const int32_t inner_is_disc = layer_at(&event, pairing->inner)->is_disc;
    WEFT_LANE_STATE(float, log_odds);
    WEFT_LANE_STATE(int32_t, inner_row);
    WEFT_LANE_STATE(pair_hits, hits);
    WEFT_LANE_STATE(doublet, pair);
    WEFT_LANE_STATE(third_crossing, third);
    WEFT_LANE_STATE(third_search, search);
    const int32_t stride = (int32_t)weft_grid_extent(block, 0) * SEED_CHUNK;
    for (int32_t first = outer.first_entry + (int32_t)weft_block_coordinate(block, 0) * SEED_CHUNK;
         first < outer_end; first += stride) {
        const entry_run outers = {first, weft_min(first + SEED_CHUNK, outer_end)};
        /* If the list is too short, the inner layer is taken in halves, in quarters, and so on. */
        for (int32_t next = inner.first_entry, span = inner.entry_count; next < inner_end;) {
            const entry_run inners = {next, next + span};
            const int32_t pair_count = list_pairs(block, &event, &arg.pass, pairing, list, outers, inners);
            if (pair_count > MAX_LISTED_PAIRS) {
                span /= 2;
                continue;
            }
            for (int32_t batch = 0; batch < pair_count; batch += SEED_LANES) {
                /* Lanes past the last pair repeat it, so that the arithmetic needs no branch. */
                WEFT_EACH_LANE(block, lane, hits)
                    hits = hits_of_pair(&event, list->pair[weft_min(batch + lane, pair_count - 1)]);
                WEFT_EACH_LANE(block, lane, hits, pair, third) {
                    pair = doublet_of(hits.inner, hits.outer);
                    third.gap = 0;
                    third.layer = pairing->inner;
                    third.grid = inner;
                }
                for (track_layer_set left = pairing->thirds; left; left &= left - 1) {
                    const int32_t index = (int32_t)weft_trailing_zeros(left);
                    const track_layer layer = *layer_at(&event, index);
                    const layer_grid grid = weft_at(arg.grids, grid, index);
                    WEFT_EACH_LANE(block, lane, pair, third)
                        try_third_layer(&third, &pair, &pass, index, &layer, &grid);
                }
                WEFT_EACH_LANE(block, lane, hits, pair, third, search, log_odds, inner_row) {
                    search = search_for_third(&pair, &third,
                                              errors_of_third(&pair, &third, &pass, &middle, central_bending),
                                              pass.max_seed_chi2);
                    log_odds = log_doublet_density(&pair, &pass, inner_is_disc, central_bending) +
                               search.log_density +
                               length_odds(hits.inner_cluster.least, hits.inner_cluster.most, pair.slope) +
                               length_odds(hits.outer_cluster.least, hits.outer_cluster.most, pair.slope);
                    const bool is_wanted = (batch + lane < pair_count) & (third.gap > 0) &
                                           is_plausible(&pair, &pass, hits.inner_cluster);
                    log_odds = is_wanted ? log_odds : -TRACK_NEVER;
                    inner_row = grid_row(&inner, inner_is_disc ? hits.inner.radius : hits.inner.z);
                }
                WEFT_EACH_LANE(block, lane, third, search, log_odds, inner_row) {
                    log_odds -= weft_at(arg.grids, log_density, pairing->inner)[inner_row] +
                                weft_at(arg.grids, log_density, third.layer)[search.row];
                    weft_prefetch(&weft_at(arg.cells, first, search.window.first_cell));
                }
                WEFT_EACH_LANE(block, lane, pair, search, log_odds)
                    if (log_odds + FITTING_LENGTH_ODDS >= pass.min_seed_odds)
                        complete_doublet(arg, &event, list, list->pair[batch + lane], &pair, &search,
                                         log_odds);
            }
            if (!report_work(block, arg.status, list))
                return;
            next += span;
        }
    }
}
