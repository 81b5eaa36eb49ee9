/* Pairs vertices with collisions. */
#include "judgement.h"

#include "track/base/array.h"

#include <math.h>
#include <stdlib.h>

/* A collision should be found if it has this many particles that can be found within this |eta|. */
enum { LEAST_CENTRAL_PARTICLES = 5 };
static const double CENTRAL_ETA = 2.5;
/* The greatest distance in z, in mm, between a vertex and its collision. */
static const double MATCHING_DISTANCE = 0.1;

typedef struct collision {
    double z;
    bool is_counted, is_found;
} collision;

typedef struct pairing {
    double error;
    size_t vertex, collision;
} pairing;

typedef struct vertex_matching {
    judged_particle *sources; /* the particles that mark collisions */
    collision *collisions;
    pairing *pairings;
    size_t source_count, collision_count, pairing_count;
} vertex_matching;

static int compare_sources(const void *first, const void *second) {
    const judged_particle *left = first, *right = second;
    return left->collision != right->collision ? TRACK_COMPARE(left->collision, right->collision)
                                               : TRACK_COMPARE(left->z, right->z);
}

/* A collision lies at the median z of its particles, since some of them come from decays close to it. */
static weft_status list_collisions(vertex_matching *matching, const judgement *event) {
    for (const judged_particle *particle = event->particles;
         particle < event->particles + event->particle_count; particle++)
        if (track_can_be_found(event, particle) && particle->radius < TRACK_ON_BEAM)
            WEFT_TRY(TRACK_APPEND(matching->sources, matching->source_count, *particle));
    if (!matching->source_count)
        return WEFT_OK;
    qsort(matching->sources, matching->source_count, sizeof *matching->sources, compare_sources);
    const judged_particle *sources = matching->sources;
    for (size_t first = 0, end = 0; first < matching->source_count; first = end) {
        size_t central = 0;
        for (; end < matching->source_count && sources[end].collision == sources[first].collision; end++)
            central += fabs(sources[end].eta) < CENTRAL_ETA;
        const collision found = {.z = (sources[(first + end - 1) / 2].z + sources[(first + end) / 2].z) / 2,
                                 .is_counted = central >= LEAST_CENTRAL_PARTICLES};
        WEFT_TRY(TRACK_APPEND(matching->collisions, matching->collision_count, found));
    }
    return WEFT_OK;
}

static int compare_pairings(const void *first, const void *second) {
    const pairing *left = first, *right = second;
    return fabs(left->error) != fabs(right->error) ? TRACK_COMPARE(fabs(left->error), fabs(right->error))
           : left->vertex != right->vertex         ? TRACK_COMPARE(left->vertex, right->vertex)
                                                   : TRACK_COMPARE(left->collision, right->collision);
}

static weft_status list_pairings(vertex_matching *matching, weft_track_vertices_const_view vertices) {
    for (size_t vertex = 0; vertex < weft_rows(vertices); vertex++) {
        for (size_t index = 0; index < matching->collision_count; index++) {
            const pairing pair = {weft_at(vertices, z, vertex) - matching->collisions[index].z, vertex,
                                  index};
            if (fabs(pair.error) < MATCHING_DISTANCE)
                WEFT_TRY(TRACK_APPEND(matching->pairings, matching->pairing_count, pair));
        }
    }
    if (matching->pairing_count)
        qsort(matching->pairings, matching->pairing_count, sizeof *matching->pairings, compare_pairings);
    return WEFT_OK;
}

static weft_status match_nearest_first(vertex_matching *matching, track_quality *quality,
                                       const judgement *event) {
    const weft_track_vertices_const_view vertices =
        weft_track_vertices_const_view_of(weft_track_result_table(event->result, "vertices"));
    WEFT_TRY(list_collisions(matching, event));
    WEFT_TRY(list_pairings(matching, vertices));
    track_verdicts *verdicts = event->verdicts;
    bool *is_paired = verdicts->is_vertex_paired = track_allocate(weft_rows(vertices), sizeof *is_paired);
    if (!is_paired)
        return WEFT_ERROR_MEMORY;
    for (size_t i = 0; i < matching->pairing_count; i++) {
        const pairing pair = matching->pairings[i];
        if (is_paired[pair.vertex] || matching->collisions[pair.collision].is_found)
            continue;
        is_paired[pair.vertex] = matching->collisions[pair.collision].is_found = true;
        track_spread_fill(&quality->vertex_z_errors, pair.error);
    }
    for (size_t i = 0; i < matching->collision_count; i++) {
        const collision wanted = matching->collisions[i];
        if (wanted.is_counted)
            track_fraction_add(&quality->vertex_efficiency, (track_fraction){wanted.is_found, 1});
        if (wanted.is_counted && !wanted.is_found)
            WEFT_TRY(TRACK_APPEND(verdicts->missed_z, verdicts->missed_count, wanted.z));
    }
    for (size_t vertex = 0; vertex < weft_rows(vertices); vertex++)
        track_fraction_add(&quality->vertex_fakes, (track_fraction){!is_paired[vertex], 1});
    return WEFT_OK;
}

weft_status track_match_vertices(track_quality *quality, const judgement *event) {
    vertex_matching matching = {0};
    const weft_status status = match_nearest_first(&matching, quality, event);
    free(matching.sources);
    free(matching.collisions);
    free(matching.pairings);
    return status;
}
