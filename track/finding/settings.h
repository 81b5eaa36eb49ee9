/** The settings of the finding. docs/tracks.md explains them. */
#ifndef TRACK_FINDING_SETTINGS_H
#define TRACK_FINDING_SETTINGS_H

#include "track/base/setting.h"

enum { TRACK_MAX_PASSES = 16 };

typedef enum track_preset { TRACK_FAST, TRACK_DEFAULT, TRACK_THOROUGH } track_preset;

typedef struct track_finding_settings {
    int preset;
    char passes[TRACK_SETTING_TEXT_BYTES]; /* if not empty, in place of the preset's */
    double max_seed_chi2, max_hit_chi2, max_extension_chi2;
    double residual_tails, hole_cost, stop_cost, max_odds_drop;
    int max_holes;
    double max_kink;
} track_finding_settings;

extern const track_setting track_finding_list[];

/** One round of seeding, following and claiming, on the hits that the passes before it have left free. */
typedef struct track_pass {
    /* The layers of a doublet's two hits and of the third, by the order in which a straight track from the
     * beam crosses them, from 1. The third lies outside both, or inside both. */
    int inner, outer, third;
    double min_pt, max_z0, max_d0;
    double min_seed_odds, min_track_odds;
} track_pass;

typedef struct track_passes {
    int count;
    track_pass pass[TRACK_MAX_PASSES];
} track_passes;

/** Reads passes such as "layers:2-3-4,min_pt:0.5/layers:1-2-3,max_d0:10". */
weft_status track_passes_read(track_passes *passes, const char *text);

/**
 * The passes that the settings ask for. A preset's are adapted to the length of the luminous region, and to
 * `depth`, the number of layers that a central track crosses.
 */
weft_status track_passes_for(track_passes *passes, const track_finding_settings *settings, double beam_length,
                             int depth);

#endif
