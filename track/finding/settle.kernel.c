/* Puts each track's hits in order, and then the tracks. */
#include "kernels.h"

#include <weft/kernel.h>

/* An insertion sort, in which a hit passes the hits of another layer all together or not at all. */
WEFT_FUNCTION void sort_by_flight(WEFT_GLOBAL track_candidate *track, measurements_const_view measurements) {
    /* This distance grows along a track, for as long as it moves away from the beam. */
    float distances[TRACK_MAX_HITS];
    for (int32_t i = 0; i < track->hit_count; i++) {
        WEFT_GLOBAL const track_measurement *hit = &weft_at(measurements, hit, track->hit[i]);
        distances[i] = hit->radius + track->end[INNER_END].at.slope * hit->z;
    }
    int32_t hits[TRACK_MAX_HITS];
    uint8_t layers[TRACK_MAX_HITS];
    track_layer_set placed = 0;
    for (int32_t next = 0; next < track->hit_count; next++) {
        const int32_t hit = track->hit[next];
        const uint8_t layer = track->layer[next];
        const float distance = distances[next];
        const bool has_neighbour = (placed & track_layer_bit(layer)) != 0;
        int32_t place = next;
        for (; place > 0; place--) {
            const bool is_before = distance < distances[place - 1];
            const bool is_at_own_layer = layers[place - 1] == layer;
            const bool is_between_layers = place == next || layers[place + 1] != layers[place - 1];
            const bool has_passed_own_layer = place < next && layers[place + 1] == layer;
            if (is_at_own_layer ? !is_before
                : has_neighbour ? has_passed_own_layer
                                : is_between_layers && !is_before)
                break;
            distances[place] = distances[place - 1];
            hits[place] = hits[place - 1];
            layers[place] = layers[place - 1];
        }
        distances[place] = distance;
        hits[place] = hit;
        layers[place] = layer;
        placed |= track_layer_bit(layer);
    }
    for (int32_t i = 0; i < track->hit_count; i++)
        track->hit[i] = hits[i];
}

WEFT_KERNEL_WITH(settle_tracks, block, arg, FOLLOW_LANES, weft_no_shared, unused) {
    const bool is_whole = !weft_scalar(arg.status, has_stopped) && !weft_overflowed(arg.winners);
    const weft_index count = is_whole ? weft_rows(arg.winners) : 0;
    WEFT_FOR(block, once, 1) {
        weft_scalar(arg.status, track_demand) = weft_demand(arg.winners);
    }
    WEFT_FOR(block, row, count) {
        WEFT_GLOBAL track_candidate *track = &weft_at(arg.winners, candidate, row);
        if (track->hit_count == 0)
            continue;
        sort_by_flight(track, arg.measurements);
        uint32_t least_id = UINT32_MAX;
        for (int32_t i = 0; i < track->hit_count; i++)
            least_id = weft_min(least_id, weft_at(arg.measurements, hit, track->hit[i]).id);
        const weft_index place = weft_append(arg.order);
        weft_at(arg.order, least_id, place) = least_id;
        weft_at(arg.order, winner, place) = (int32_t)row;
    }
}

/* `found` has room for as many hits as there are points, so their reservation cannot fail. */
WEFT_KERNEL_WITH(list_tracks, block, arg, FOLLOW_LANES, weft_no_shared, unused) {
    WEFT_FOR(block, once, 1) {
        weft_set_rows(arg.found, weft_rows(arg.order));
    }
    WEFT_FOR(block, row, weft_rows(arg.order)) {
        WEFT_GLOBAL const track_candidate *track =
            &weft_at(arg.winners, candidate, weft_at(arg.order, winner, row));
        weft_at(arg.found, start, row) = track->end[INNER_END].at;
        weft_at(arg.found, log_odds, row) = track->log_odds;
        if (!weft_reserve_values(arg.found, hits, row, track->hit_count))
            continue;
        for (int32_t i = 0; i < track->hit_count; i++) {
            const int32_t hit = track->hit[i];
            weft_value(arg.found, hits, row, i) = hit;
            weft_at(arg.point_tracks, track_id, weft_at(arg.measurements, point, hit)) = (uint32_t)row + 1;
        }
    }
}
