#include "score.h"

#include "track/base/array.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_LAYERS = 3 };
static const double LEAST_PT = 1, MOST_ETA = 2.5, MOST_VERTEX_RADIUS = 2, MOST_VERTEX_Z = 250;

const double track_pt_edges[TRACK_PT_BINS + 1] = {0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.4, 2, 3, 4.5, 7, 10};

typedef struct particle_state {
    uint32_t layers[LEAST_LAYERS], layer_count;
    bool has_true_seed;
} particle_state;

typedef struct charge_share {
    uint32_t point;
    uint64_t hit_id;
    uint32_t hit;
    float value;
} charge_share;

static int compare_shares(const void *first, const void *second) {
    const charge_share *one = first, *other = second;
    if (one->point != other->point)
        return TRACK_COMPARE(one->point, other->point);
    return one->hit_id != other->hit_id ? TRACK_COMPARE(one->hit_id, other->hit_id)
                                        : TRACK_COMPARE(one->value, other->value);
}

/* Of hits that give a cluster the same charge, the one with the lowest id has it. */
static void give_to_largest_shares(charge_share *shares, size_t count, uint32_t *point_hits) {
    qsort(shares, count, sizeof *shares, compare_shares);
    double largest = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double sum = 0;
        for (;
             end < count && shares[end].point == shares[first].point && shares[end].hit == shares[first].hit;
             end++)
            sum += shares[end].value;
        if (first == 0 || shares[first].point != shares[first - 1].point || sum > largest) {
            largest = sum;
            point_hits[shares[first].point] = shares[first].hit;
        }
    }
}

/* Most clusters come from one hit, so only the deposits of the others are sorted. */
static bool match_clusters(const track_record *record, const track_result *result, uint32_t *point_hits) {
    const uint32_t mixed = TRACK_NO_ROW;
    for (size_t i = 0, cell = 0; i < record->deposit_count; i++) {
        const track_deposit *deposit = &record->deposits[i];
        bool starts_cell = i == 0 || deposit->key != deposit[-1].key;
        cell += i > 0 && starts_cell;
        uint32_t point = result->cell_points[cell];
        point_hits[point] =
            (starts_cell && point == cell) || point_hits[point] == deposit->hit ? deposit->hit : mixed;
    }
    charge_share *shares = NULL;
    size_t count = 0;
    bool succeeded = true;
    for (size_t i = 0, cell = 0; succeeded && i < record->deposit_count; i++) {
        const track_deposit *deposit = &record->deposits[i];
        cell += i > 0 && deposit->key != deposit[-1].key;
        charge_share share = {result->cell_points[cell], record->hits[deposit->hit].id, deposit->hit,
                              deposit->value};
        succeeded = point_hits[share.point] != mixed || TRACK_APPEND(shares, count, share);
    }
    if (succeeded && count)
        give_to_largest_shares(shares, count, point_hits);
    free(shares);
    return succeeded;
}

static void count_layers(const track_detector *detector, const track_record *record, particle_state *states) {
    for (size_t hit = 0; hit < record->hit_count; hit++) {
        const track_module *module = &detector->modules[record->hits[hit].module];
        if (record->hit_particles[hit] == TRACK_NO_ROW || !track_is_pixel_volume(module->volume_id))
            continue;
        particle_state *state = &states[record->hit_particles[hit]];
        uint32_t layer = module->volume_id << 16 | module->layer_id, at = 0;
        while (at < state->layer_count && state->layers[at] != layer)
            at++;
        if (at == state->layer_count && at < LEAST_LAYERS)
            state->layers[state->layer_count++] = layer;
    }
}

static bool can_be_seeded(const track_particle *particle, const particle_state *state) {
    return state->layer_count == LEAST_LAYERS && fabs(particle->vertex[2]) < MOST_VERTEX_Z &&
           hypot(particle->vertex[0], particle->vertex[1]) < MOST_VERTEX_RADIUS;
}

static double pt_of(const track_particle *particle) {
    return hypot(particle->momentum[0], particle->momentum[1]);
}

static double eta_of(const track_particle *particle) {
    return asinh(particle->momentum[2] / pt_of(particle));
}

/* The particle's bin of pT, or -1 if it is in none or too far forward. */
static int pt_bin_of(const track_particle *particle) {
    double pt = pt_of(particle);
    int bin = -1;
    while (bin < TRACK_PT_BINS && pt > track_pt_edges[bin + 1])
        bin++;
    return bin < TRACK_PT_BINS && fabs(eta_of(particle)) < MOST_ETA ? bin : -1;
}

static int bin_around_zero(double value, double limit, int bins) {
    return (int)fmin(fmax((value + limit) / (2 * limit) * bins, 0), bins - 1);
}

static void add_residual(track_score *score, const track_particle *particle, const track_seed *seed) {
    int pt_bin = pt_bin_of(particle);
    if (pt_bin < 0)
        return;
    double residual = (double)(sinf(seed->theta) / fabsf(seed->qop)) / pt_of(particle) - 1;
    score->residuals[pt_bin][bin_around_zero(residual, TRACK_MAX_RESIDUAL, TRACK_RESIDUAL_BINS)]++;
}

static void add_fraction(track_fraction *total, track_fraction part) {
    total->found += part.found;
    total->counted += part.counted;
}

static void score_particle(track_score *score, const track_particle *particle, const particle_state *state) {
    score->seeded_particles += state->has_true_seed;
    if (!can_be_seeded(particle, state))
        return;
    const track_fraction one = {state->has_true_seed, 1};
    int pt_bin = pt_bin_of(particle);
    if (pt_bin >= 0)
        add_fraction(&score->by_pt[pt_bin], one);
    if (pt_of(particle) <= LEAST_PT)
        return;
    double eta = eta_of(particle);
    if (fabs(eta) < TRACK_MAX_BINNED_ETA)
        add_fraction(&score->by_eta[bin_around_zero(eta, TRACK_MAX_BINNED_ETA, TRACK_ETA_BINS)], one);
    if (fabs(eta) < MOST_ETA)
        add_fraction(&score->efficiency, one);
}

static bool score_seed(track_score *score, const track_record *record, const track_seed *seed,
                       const uint32_t *point_hits, particle_state *states) {
    uint32_t particle = record->hit_particles[point_hits[seed->middle]];
    if (particle == TRACK_NO_ROW || record->hit_particles[point_hits[seed->bottom]] != particle ||
        record->hit_particles[point_hits[seed->top]] != particle)
        return false;
    score->true_seeds++;
    states[particle].has_true_seed = true;
    if (can_be_seeded(&record->particles[particle], &states[particle]))
        add_residual(score, &record->particles[particle], seed);
    return true;
}

bool track_score_event(track_score *score, const track_detector *detector, const track_record *record,
                       const track_result *result, bool *seed_is_true) {
    particle_state *states = track_allocate(record->particle_count, sizeof *states);
    uint32_t *cluster_hits = track_allocate(record->event.cell_count, sizeof *cluster_hits);
    bool succeeded =
        states && cluster_hits && (record->event.from_hits || match_clusters(record, result, cluster_hits));
    if (succeeded) {
        const uint32_t *point_hits = record->event.from_hits ? record->event_hits : cluster_hits;
        count_layers(detector, record, states);
        for (size_t i = 0; i < result->seed_count; i++) {
            bool is_true = score_seed(score, record, &result->seeds[i], point_hits, states);
            if (seed_is_true)
                seed_is_true[i] = is_true;
        }
        for (size_t i = 0; i < record->particle_count; i++)
            score_particle(score, &record->particles[i], &states[i]);
        score->events++;
        score->seeds += result->seed_count;
    }
    free(states);
    free(cluster_hits);
    return succeeded;
}

void track_score_add(track_score *total, const track_score *part) {
    total->events += part->events;
    total->seeds += part->seeds;
    total->true_seeds += part->true_seeds;
    total->seeded_particles += part->seeded_particles;
    add_fraction(&total->efficiency, part->efficiency);
    for (int bin = 0; bin < TRACK_ETA_BINS; bin++)
        add_fraction(&total->by_eta[bin], part->by_eta[bin]);
    for (int bin = 0; bin < TRACK_PT_BINS; bin++) {
        add_fraction(&total->by_pt[bin], part->by_pt[bin]);
        for (int i = 0; i < TRACK_RESIDUAL_BINS; i++)
            total->residuals[bin][i] += part->residuals[bin][i];
    }
}
