/* Puts the detector on a device. */
#include "internal.h"

#include <math.h>
#include <stdlib.h>

static modules_row row_of(const track_module *module) {
    return (modules_row){
        .x = (float)module->centre[0],
        .y = (float)module->centre[1],
        .z = (float)module->centre[2],
        .u_x = (float)module->u_axis[0],
        .u_y = (float)module->u_axis[1],
        .u_z = (float)module->u_axis[2],
        .v_x = (float)module->v_axis[0],
        .v_y = (float)module->v_axis[1],
        .v_z = (float)module->v_axis[2],
        .u_origin = (float)(0.5 * module->pitch_u - module->half_u +
                            module->half_thickness * tan(module->drift_angle)),
        .v_origin = (float)(0.5 * module->pitch_v - module->half_v),
        .u_pitch = (float)module->pitch_u,
        .v_pitch = (float)module->pitch_v,
    };
}

static weft_status upload_modules(track_engine *engine, const track_detector *detector,
                                  weft_table **on_host) {
    weft_table_options options = {.size = sizeof options, .capacity = detector->module_count};
    WEFT_TRY(weft_table_create(engine->queue, &modules_schema, &options, &engine->modules));
    options.memory = WEFT_MEMORY_PINNED;
    WEFT_TRY(weft_table_create(engine->queue, &modules_schema, &options, on_host));
    for (size_t index = 0; index < detector->module_count; index++) {
        const modules_row row = row_of(&detector->modules[index]);
        WEFT_TRY(modules_append(*on_host, &row));
    }
    WEFT_TRY(weft_table_copy(engine->queue, engine->modules, *on_host));
    return weft_queue_wait(engine->queue);
}

weft_status track_engine_create(weft_device *device, const track_detector *detector, const track_cuts *cuts,
                                track_engine_options options, track_engine **engine) {
    track_engine *made = calloc(1, sizeof *made);
    if (!made)
        return WEFT_ERROR_MEMORY;
    *made = (track_engine){.device = device, .selection = track_selection_from(cuts), .options = options};
    weft_table *on_host = NULL;
    weft_status status = weft_queue_create(device, NULL, &made->queue);
    if (status == WEFT_OK)
        status = upload_modules(made, detector, &on_host);
    weft_table_destroy(made->queue, on_host);
    if (status == WEFT_OK)
        *engine = made;
    else
        track_engine_destroy(made);
    return status;
}

void track_engine_destroy(track_engine *engine) {
    if (!engine)
        return;
    weft_table_destroy(engine->queue, engine->modules);
    weft_queue_destroy(engine->queue);
    free(engine);
}
