/* weft-track detector: what the tracker has understood of a detector. */
#include "commands.h"

#include "../failure.h"
#include "../ranks/ranks.h"
#include "choose_detector.h"
#include "support/sheet.h"
#include "track/base/array.h"
#include "track/detector/survey.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *kind_of(const track_detector *detector) {
    return detector->is_from_hits                     ? "shaped by hits"
           : track_is_trackml_detector(detector)      ? "TrackML's"
           : track_is_acts_generic_detector(detector) ? "ACTS' generic detector"
                                                      : "not a known one, so its material is a guess";
}

static void add_layer(sheet *table, const track_detector *detector, const track_sensor *sensors,
                      int32_t index, const track_layer *layer) {
    size_t count = 0, masked = 0;
    double drift_angle = 0;
    for (size_t i = 0; i < detector->module_count; i++) {
        if (sensors[i].layer != index)
            continue;
        count++;
        masked += !detector->modules[i].is_selected;
        drift_angle = detector->modules[i].drift_angle;
    }
    sheet_add(table, "%u:%u", layer->volume_id, layer->layer_id);
    sheet_add(table, "%s %s", layer->is_pixel ? "pixel" : "strip", layer->is_disc ? "disc" : "cylinder");
    if (detector->is_from_hits)
        sheet_add(table, "-");
    else
        sheet_add(table, masked ? "%zu (%zu masked)" : "%zu", count, masked);
    const double near = layer->position - layer->half_depth, far = layer->position + layer->half_depth;
    sheet_add(table, "%.1f to %.1f", layer->is_disc ? layer->low : near, layer->is_disc ? layer->high : far);
    sheet_add(table, "%.1f to %.1f", layer->is_disc ? near : layer->low, layer->is_disc ? far : layer->high);
    sheet_add(table, "%.4f", sqrtf(layer->variance_around));
    sheet_add(table, "%.4f", sqrtf(layer->variance_along));
    sheet_add(table, "%.2f%%", 100 * layer->radiation_lengths);
    sheet_add(table, "%.2f", 1e3 * layer->energy_loss);
    sheet_add(table, "%g", drift_angle);
    sheet_end_row(table);
}

static void print_apparatus(const track_session *session, const track_apparatus *apparatus,
                            const track_sensor *sensors, const track_conditions *conditions) {
    const track_detector *detector = &session->detector;
    char field[TRACK_MESSAGE_BYTES];
    if (detector->field_map.points)
        track_describe_field_map(field, sizeof field, apparatus, &detector->field_map, &conditions->solenoid,
                                 (track_warner){0});
    else
        track_describe_field(field, sizeof field, conditions);
    printf("%-9s %d layers; %s\n", "detector", apparatus->layers.count, kind_of(detector));
    if (session->detector_note[0])
        printf("%-9s %s\n", "file", session->detector_note);
    printf("%-9s %s\n", "field", field);
    printf("%-9s at (%g, %g, %g) mm, %g mm wide and %g mm long\n", "beam", conditions->beam_x,
           conditions->beam_y, conditions->beam_z, session->options->settings.vertices.beam_width,
           conditions->beam_length);
    for (const track_tube *tube = apparatus->tubes.tube;
         tube < apparatus->tubes.tube + apparatus->tubes.count; tube++)
        printf("%-9s radius %g mm, half length %g mm, %.2f%% of a radiation length, %.2f MeV\n", "tube",
               tube->radius, tube->half_length, 100 * tube->radiation_lengths, 1e3 * tube->energy_loss);
    sheet table = {0};
    sheet_add_all(&table, "volume:layer|kind|modules|r (mm)|z (mm)|error around (mm)|error along "
                          "(mm)|x/X0|loss (MeV)|drift (rad)");
    sheet_end_row(&table);
    for (int32_t i = 0; i < apparatus->layers.count; i++)
        add_layer(&table, detector, sensors, i, &apparatus->layers.layer[i]);
    putchar('\n');
    sheet_write_text(stdout, &table);
    sheet_free(&table);
}

static bool describe(const track_session *session) {
    const track_conditions conditions = track_conditions_for(&session->detector, &session->options->settings);
    track_apparatus *apparatus = track_allocate(1, sizeof *apparatus);
    track_sensor *sensors = track_allocate(session->detector.module_count, sizeof *sensors);
    const bool succeeded = apparatus && sensors &&
                           track_check(track_survey(apparatus, sensors, &session->detector, &conditions));
    if (succeeded && track_ranks_place().rank == 0)
        print_apparatus(session, apparatus, sensors, &conditions);
    free(apparatus);
    free(sensors);
    return succeeded;
}

static bool is_detector_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) && !track_is_event_file(path);
}

int track_command_detector(const track_options *options) {
    track_options own = *options;
    own.device = "serial";
    if (own.input_count == 1 && !own.detector && is_detector_file(own.inputs[0])) {
        own.detector = own.inputs[0];
        own.input_count = 0;
    }
    track_session session = {.options = &own};
    /* Opening a tracker gives the warnings, and the refusals, that a run would get. */
    const bool succeeded = (own.input_count ? track_session_open(&session)
                                            : track_ranks_agree(track_choose_detector(&session))) &&
                           track_ranks_agree(describe(&session) && track_session_open_devices(&session)) &&
                           !session.bad_input_count;
    track_session_close(&session);
    return succeeded ? TRACK_EXIT_OK : TRACK_EXIT_FAILED;
}
