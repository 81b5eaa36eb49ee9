/* What the settings mean on one detector. */
#include "detector.h"

#include "track/base/error.h"

#include <inttypes.h>

static double drift_angle_of(const track_detector *detector, const track_settings *settings,
                             uint32_t volume) {
    const bool keeps_default = !detector->lacks_drift || !detector->has_volume[volume];
    return keeps_default || settings->names_drift_angle[volume] ? settings->drift_angles[volume] : 0;
}

static weft_status check_volumes(const track_detector *detector, const track_settings *settings) {
    const track_settings defaults = track_default_settings();
    for (int volume = 0; volume <= TRACK_MAX_VOLUME; volume++) {
        /* Saved settings repeat the default angles, whatever the detector. */
        const bool is_named = (settings->volumes.is_named && settings->volumes.has[volume]) ||
                              settings->score_volumes.has[volume] ||
                              settings->drift_angles[volume] != defaults.drift_angles[volume];
        if (is_named && !detector->has_volume[volume])
            return track_refuse("the settings name volume %d, which the detector does not have", volume);
    }
    return WEFT_OK;
}

static weft_status mask_modules(track_detector *detector, const track_settings *settings) {
    for (size_t i = 0; i < settings->masked_count; i++) {
        const uint64_t key = settings->masked_modules[i];
        uint32_t module = 0;
        if (weft_track_detector_find_module(detector, key >> 48, (uint16_t)(key >> 32), (uint32_t)key,
                                            &module) != WEFT_OK)
            return track_refuse("masked_modules: %s", weft_error_message());
        detector->modules[module].is_selected = false;
    }
    return WEFT_OK;
}

weft_status track_detector_apply(track_detector *detector, const track_settings *settings) {
    if (detector->is_placeholder && settings->to == TRACK_TO_TRACKS)
        return track_refuse(
            "bare positions give seeds only; tracks need a detector, or each hit's volume_id and layer_id");
    bool selects_any = false;
    for (track_module *module = detector->modules; module < detector->modules + detector->module_count;
         module++) {
        module->drift_angle = drift_angle_of(detector, settings, module->volume_id);
        module->is_selected = detector->is_placeholder || track_selects_volume(settings, module->volume_id);
        selects_any = selects_any || module->is_selected;
    }
    WEFT_TRY(check_volumes(detector, settings));
    WEFT_TRY(mask_modules(detector, settings));
    return selects_any
               ? WEFT_OK
               : track_refuse("the detector has none of the selected volumes; name some with --volumes");
}

void track_detector_write_settings(FILE *stream, const track_detector *detector,
                                   const track_settings *settings) {
    track_settings used = *settings;
    for (uint32_t volume = 0; volume <= TRACK_MAX_VOLUME; volume++) {
        used.volumes.has[volume] &= detector->has_volume[volume];
        used.drift_angles[volume] = drift_angle_of(detector, settings, volume);
    }
    if (detector->is_placeholder)
        used.volumes = (track_volumes){.is_named = true, .is_all = true};
    track_settings_write(stream, &used);
}
