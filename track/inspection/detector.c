/* Warns of settings that do not suit the detector, or that will have no effect. */
#include "inspection.h"

#include "track/base/range.h"

#include <string.h>

/* What some modules cover. Of a module, only the middles of its edges and its own count. */
typedef struct coverage {
    track_range radius, z, distance_in_z;
} coverage;

static void cover(coverage *covered, const track_module *module) {
    static const double steps[][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        double point[3];
        track_module_point(module, steps[i][0] * module->half_u, steps[i][1] * module->half_v, point);
        track_range_add(&covered->radius, sqrt(point[0] * point[0] + point[1] * point[1]));
        track_range_add(&covered->z, point[2]);
        track_range_add(&covered->distance_in_z, fabs(point[2]));
    }
}

static coverage coverage_of(const track_module *first, const track_module *end) {
    coverage covered = {TRACK_EMPTY_RANGE, TRACK_EMPTY_RANGE, TRACK_EMPTY_RANGE};
    for (; first < end; first++)
        cover(&covered, first);
    return covered;
}

static void add_to_list(char *list, size_t capacity, uint32_t volume) {
    const size_t length = strlen(list);
    (void)snprintf(list + length, capacity - length, "%s%u", length ? "," : "", volume);
}

static void inspect_volumes(const track_context *context) {
    const track_detector *detector = context->detector;
    const track_settings *settings = context->settings;
    char too_wide[256] = "", too_long[256] = "", left_out[256] = "";
    const track_module *end = detector->modules;
    while (end < detector->modules + detector->module_count) {
        const track_module *first = end;
        while (end < detector->modules + detector->module_count && end->volume_id == first->volume_id)
            end++;
        const coverage covered = coverage_of(first, end);
        const bool is_too_wide = covered.radius.low >= settings->cuts.max_radius,
                   is_too_long = covered.distance_in_z.low > settings->cuts.max_z;
        const bool is_selected = track_detector_selects_volume(detector, settings, first->volume_id);
        /* Hits with no detector bring all of their volumes, whether the user wants them or not. */
        if (is_selected && (is_too_wide || is_too_long) &&
            (settings->volumes.is_named || !detector->is_from_hits))
            add_to_list(is_too_wide ? too_wide : too_long, sizeof too_wide, first->volume_id);
        if (!is_selected && !settings->volumes.is_named && covered.radius.high < settings->cuts.max_radius &&
            !is_too_long)
            add_to_list(left_out, sizeof left_out, first->volume_id);
    }
    if (too_wide[0])
        track_give_warning(context->warner,
                           "no seed can use volume %s, which lies beyond max_radius (%g mm); raise that",
                           too_wide, settings->cuts.max_radius);
    if (too_long[0])
        track_give_warning(context->warner,
                           "no seed can use volume %s, which lies beyond max_z (%g mm); raise that", too_long,
                           settings->cuts.max_z);
    if (left_out[0])
        track_give_warning(context->warner,
                           "volume %s lies within max_radius, but seeds use TrackML's pixel volumes "
                           "7,8,9 unless --volumes names others",
                           left_out);
}

/* Tracks are followed from one thin cylinder or disc to the next. */
static void inspect_layers(const track_context *context) {
    const double usual_depth = 40, most_share = 0.3;
    const track_detector *detector = context->detector;
    for (const track_module *first = detector->modules, *end = first;
         first < detector->modules + detector->module_count; first = end) {
        end = track_layer_end(detector, first);
        if (!track_detector_selects_volume(detector, context->settings, first->volume_id))
            continue;
        const coverage covered = coverage_of(first, end);
        const bool is_cylinder =
            track_range_length(covered.radius) < fmax(usual_depth, most_share * covered.radius.low);
        const bool is_disc =
            track_range_length(covered.z) < fmax(usual_depth, most_share * covered.distance_in_z.low);
        if (!is_cylinder && !is_disc)
            track_give_warning(
                context->warner,
                "layer %u of volume %u is neither a cylinder nor a disc, so tracks through it "
                "will be lost: it fills r = %.0f to %.0f mm and z = %.0f to %.0f mm. Give each "
                "cylinder and disc a layer_id of its own",
                first->layer_id, first->volume_id, covered.radius.low, covered.radius.high, covered.z.low,
                covered.z.high);
    }
}

weft_status track_inspect_detector(const track_context *context) {
    if (!context->warner.function)
        return WEFT_OK;
    const bool is_for_tracks = context->settings->to == TRACK_TO_TRACKS;
    const char *idle = track_find_idle_setting(context->settings);
    if (idle)
        track_give_warning(context->warner, "%s has no effect on %s; it is a setting for --to %s", idle,
                           is_for_tracks ? "tracks" : "seeds", is_for_tracks ? "seeds" : "tracks");
    if (is_for_tracks)
        inspect_layers(context);
    else if (!context->detector->is_placeholder)
        inspect_volumes(context);
    return WEFT_OK;
}
