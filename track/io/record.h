/** An event as its files or the simulation give it, and its reduction to what is reconstructed. */
#ifndef TRACK_RECORD_H
#define TRACK_RECORD_H

#include "track/detector/detector.h"

/** The charge that one hit leaves in one cell: a row of a cells file. */
typedef struct track_deposit {
    uint64_t key;
    uint32_t hit; /* an index in the record */
    float value;
} track_deposit;

typedef struct track_particle {
    uint64_t id;
    double vertex[3], momentum[3];
} track_particle;

/** Starts zeroed, and is to be freed even after a failure. */
typedef struct track_record {
    bool has_cells, has_truth;
    size_t hit_count, deposit_count, particle_count;
    track_hit *hits; /* of all volumes */
    track_deposit *deposits;
    track_particle *particles;
    uint32_t *hit_particles; /* with truth: for each hit the index of its particle, or TRACK_NO_ROW */

    track_event event;    /* set by track_record_select */
    uint32_t *event_hits; /* from hits: for each of the event's hits, its index in the record */
} track_record;

/** Reads and selects an event, and with `wants_truth` its truth and particles if both are there. */
bool track_record_read(track_record *record, const char *prefix, const track_geometry *geometry,
                       const track_settings *settings, bool wants_truth);

bool track_record_add_hit(track_record *record, track_hit hit);
bool track_record_add_deposit(track_record *record, track_deposit deposit);
bool track_record_add_particle(track_record *record, track_particle particle);

/**
 * Makes `record->event`, which does not depend on the order of the rows. From cells, it leaves only the
 * deposits of the selected volumes, in order of their keys.
 */
bool track_record_select(track_record *record, const track_detector *detector,
                         const track_settings *settings);

void track_record_free(track_record *record);

#endif
