#include "oracle.h"
#include "track/base/array.h"
#include "track/seeds/rules.h"
#include "track/seeds/seeds.h"

#include <stdlib.h>

/* As a baseline it deserves the processor's best instructions. Sanitizers start too late for the resolver. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

typedef struct binned_point {
    int bin;
    uint32_t id;
    float x, y, z, radius;
} binned_point;

typedef struct partner {
    doublet link;
    float radius;
    uint32_t id;
} partner;

typedef struct candidate {
    uint32_t bottom, top;
    float weight, curvature, bottom_radius, top_radius;
} candidate;

typedef struct brute_force {
    track_selection selection;
    binned_point *points;
    size_t *bin_first;
    partner *bottoms, *tops;
    size_t bottom_count, top_count;
    candidate *triplets;
    candidate best[TRACK_MAX_SEEDS_PER_MIDDLE + 1];
    int best_count;
} brute_force;

int oracle_compare_seeds(const void *left, const void *right) {
    const oracle_seed *one = left, *other = right;
    if (one->middle != other->middle)
        return TRACK_COMPARE(one->middle, other->middle);
    return one->bottom != other->bottom ? TRACK_COMPARE(one->bottom, other->bottom)
                                        : TRACK_COMPARE(one->top, other->top);
}

static int compare_bins(const void *left, const void *right) {
    return ((const binned_point *)left)->bin - ((const binned_point *)right)->bin;
}

static void bin_points(brute_force *search, const oracle_result *result) {
    const track_selection selection = search->selection;
    size_t count = 0;
    for (const oracle_point *point = result->points; point < result->points + result->point_count; point++) {
        const float radius = weft_sqrt(point->x * point->x + point->y * point->y);
        if (radius >= selection.max_radius || weft_abs(point->z) > selection.max_z)
            continue;
        const int bin = phi_bin_of(selection, point->x, point->y);
        search->points[count++] =
            (binned_point){bin, (uint32_t)point->id, point->x, point->y, point->z, radius};
        search->bin_first[bin + 1]++;
    }
    qsort(search->points, count, sizeof *search->points, compare_bins);
    for (int bin = 0; bin < selection.phi_bins; bin++)
        search->bin_first[bin + 1] += search->bin_first[bin];
}

FOR_EACH_PROCESSOR static size_t find_partners(const brute_force *search, middle_point middle, int own_bin,
                                               float side, partner *partners) {
    const track_selection selection = search->selection;
    size_t count = 0;
    for (int step = 0; step < 3 && step < selection.phi_bins; step++) {
        const int bin = (own_bin + selection.phi_bins - 1 + step) % selection.phi_bins;
        for (size_t row = search->bin_first[bin]; row < search->bin_first[bin + 1]; row++) {
            const binned_point *point = &search->points[row];
            if (is_doublet(selection, middle, side, point->radius, point->z))
                partners[count++] = (partner){make_doublet(middle, side, point->x, point->y, point->z),
                                              point->radius, point->id};
        }
    }
    return count;
}

FOR_EACH_PROCESSOR static size_t find_triplets(const brute_force *search, middle_point middle,
                                               partner bottom) {
    const track_selection selection = search->selection;
    const float cot_theta = bottom.link.cot_theta;
    const float widest = 1.01F * selection.widest_scattering * weft_sqrt(1 + cot_theta * cot_theta);
    size_t count = 0;
    for (const partner *top = search->tops; top < search->tops + search->top_count; top++) {
        if (weft_abs(top->link.cot_theta - cot_theta) > widest ||
            !is_triplet(selection, middle, bottom.link, top->link))
            continue;
        const conformal_line line = line_through(bottom.link, top->link);
        search->triplets[count++] = (candidate){bottom.id,          top->id,       -impact_of(line, middle),
                                                curvature_of(line), bottom.radius, top->radius};
    }
    return count;
}

static float weight_of(const brute_force *search, const candidate *triplet, size_t count) {
    const track_selection selection = search->selection;
    float innermost = 1e30F, outermost = 0, confirmations = 0;
    for (const candidate *other = search->triplets; other < search->triplets + count; other++) {
        if (other == triplet ||
            weft_abs(other->curvature - triplet->curvature) > selection.curvature_tolerance ||
            weft_abs(other->top_radius - triplet->top_radius) < selection.min_top_separation)
            continue;
        innermost = weft_min(innermost, other->top_radius);
        outermost = weft_max(outermost, other->top_radius);
        confirmations = outermost - innermost >= selection.min_top_separation ? 2 : 1;
    }
    const float weight = triplet->weight + confirmations * selection.confirmation_weight;
    if (triplet->top_radius < selection.outer_radius)
        return weight + selection.inner_top_weight;
    return triplet->bottom_radius > selection.outer_radius ? weight + selection.outer_bottom_weight : weight;
}

static bool comes_before(candidate one, candidate other) {
    if (one.weight != other.weight)
        return one.weight > other.weight;
    return one.bottom != other.bottom ? one.bottom < other.bottom : one.top < other.top;
}

static void offer(brute_force *search, candidate triplet) {
    if (triplet.bottom_radius > search->selection.outer_radius &&
        triplet.weight < search->selection.outer_bottom_min_weight)
        return;
    int place = search->best_count;
    for (; place > 0 && comes_before(triplet, search->best[place - 1]); place--)
        search->best[place] = search->best[place - 1];
    search->best[place] = triplet;
    search->best_count += search->best_count < search->selection.seeds_per_middle;
}

static middle_point find_doublets(brute_force *search, const binned_point *point) {
    const middle_point middle = make_middle(point->x, point->y, point->z, point->radius);
    search->top_count = find_partners(search, middle, point->bin, OUTWARDS, search->tops);
    search->bottom_count =
        search->top_count ? find_partners(search, middle, point->bin, INWARDS, search->bottoms) : 0;
    return middle;
}

static void search_middle(brute_force *search, const binned_point *point, oracle_result *result) {
    const middle_point middle = find_doublets(search, point);
    search->best_count = 0;
    for (size_t bottom = 0; bottom < search->bottom_count; bottom++) {
        const size_t count = find_triplets(search, middle, search->bottoms[bottom]);
        for (size_t k = 0; k < count; k++) {
            candidate triplet = search->triplets[k];
            triplet.weight = weight_of(search, &search->triplets[k], count);
            offer(search, triplet);
        }
    }
    for (int rank = 0; rank < search->best_count; rank++) {
        const candidate best = search->best[rank];
        if (rank == 0 || best.weight > search->selection.keep_weight ||
            best.bottom_radius > search->selection.keep_bottom_radius)
            result->seeds[result->seed_count++] = (oracle_seed){
                .bottom = best.bottom, .middle = point->id, .top = best.top, .weight = best.weight};
    }
}

static brute_force begin_search(const track_cuts *cuts, const oracle_result *result) {
    const size_t count = result->point_count;
    brute_force search = {
        .selection = track_selection_from(cuts),
        .points = oracle_allocate(count, sizeof(binned_point)),
        .bin_first = oracle_allocate((size_t)cuts->phi_bins + 1, sizeof(size_t)),
        .bottoms = oracle_allocate(count, sizeof(partner)),
        .tops = oracle_allocate(count, sizeof(partner)),
        .triplets = oracle_allocate(count, sizeof(candidate)),
    };
    bin_points(&search, result);
    return search;
}

static void end_search(brute_force *search) {
    free(search->points);
    free(search->bin_first);
    free(search->bottoms);
    free(search->tops);
    free(search->triplets);
}

void oracle_search(const track_cuts *cuts, oracle_result *result) {
    brute_force search = begin_search(cuts, result);
    result->seeds =
        oracle_allocate(result->point_count * (size_t)cuts->seeds_per_middle, sizeof(oracle_seed));
    result->seed_count = 0;
    for (size_t row = 0; row < search.bin_first[cuts->phi_bins]; row++)
        search_middle(&search, &search.points[row], result);
    qsort(result->seeds, result->seed_count, sizeof(oracle_seed), oracle_compare_seeds);
    end_search(&search);
}

oracle_counts oracle_estimate_counts(const track_cuts *cuts, const oracle_result *result, size_t sample) {
    brute_force search = begin_search(cuts, result);
    const size_t count = search.bin_first[cuts->phi_bins], stride = count / sample + 1;
    size_t doublets = 0, triplets = 0;
    for (size_t row = 0; row < count; row += stride) {
        const middle_point middle = find_doublets(&search, &search.points[row]);
        doublets += search.bottom_count ? search.bottom_count + search.top_count : 0;
        for (size_t bottom = 0; bottom < search.bottom_count; bottom++)
            triplets += find_triplets(&search, middle, search.bottoms[bottom]);
    }
    end_search(&search);
    return (oracle_counts){(double)(doublets * stride), (double)(triplets * stride)};
}
