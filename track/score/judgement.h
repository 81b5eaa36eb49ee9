/** What the parts of the tracks' scoring share about one event. */
#ifndef TRACK_SCORE_JUDGEMENT_H
#define TRACK_SCORE_JUDGEMENT_H

#include "tracks.h"

/** Only a particle that starts this close to the beam, in mm, has a known perigee, and marks a collision. */
#define TRACK_ON_BEAM 0.1

typedef struct judged_particle {
    double pt, eta, radius, z;
    uint64_t collision; /* the same for the primaries of one collision */
    bool is_primary;
    uint32_t hits, layers; /* those that are judged */
    uint32_t track_id;     /* of the track that matches it, or 0 */
    uint32_t pure_tracks;  /* met so far */
} judged_particle;

typedef struct judgement {
    const track_detector *detector;
    const track_settings *settings;
    const track_record *record;
    const weft_track_result *result;
    track_scoring selection;
    double beam_x, beam_y;
    size_t particle_count, track_count;
    judged_particle *particles;
    track_verdicts *verdicts;
} judgement;

/** Whether a particle can be expected to be found, whatever its pT and wherever it starts. */
bool track_can_be_found(const judgement *event, const judged_particle *particle);

/** Counts hits and layers, matches tracks and particles, and adds TrackML's score. */
weft_status track_match_hits(track_quality *quality, judgement *event);
weft_status track_match_vertices(track_quality *quality, const judgement *event);

#endif
