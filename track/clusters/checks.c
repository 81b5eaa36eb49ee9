#include "checks.h"

#include "kernels.h"
#include "track/base/error.h"
#include "track/base/tables.h"

#include <inttypes.h>

/* `rows` is set unless the table is NULL. */
weft_status track_check_table(const char *role, const weft_table *table, const weft_schema *schema,
                              uint64_t *rows) {
    if (!table)
        return WEFT_OK;
    if (weft_table_schema(table)->signature != schema->signature)
        return track_refuse("the event's %s must be a table of %s, not of %s", role, schema->name,
                            weft_table_schema(table)->name);
    weft_table_size size = {0};
    if (weft_table_measure(NULL, table, NULL, &size) != WEFT_OK)
        return track_refuse("the event's %s must be in host memory", role);
    if (size.overflowed)
        return track_fail(WEFT_ERROR_OVERFLOW,
                          "the event's %s have overflowed their table, so some are missing", role);
    if (size.count > TRACK_MAX_EVENT_ROWS)
        return track_fail(WEFT_ERROR_RANGE, "the event has %" PRIu64 " %s, and the limit is %d", size.count,
                          role, TRACK_MAX_EVENT_ROWS);
    *rows = size.count;
    return WEFT_OK;
}

static weft_status check_companion(const char *role, const weft_table *table, const weft_schema *schema,
                                   uint64_t expected) {
    uint64_t rows = expected;
    WEFT_TRY(track_check_table(role, table, schema, &rows));
    return rows == expected ? WEFT_OK
                            : track_refuse("the event's %s have %" PRIu64 " rows, but need %" PRIu64, role,
                                           rows, expected);
}

weft_status track_check_tables(const track_context *context) {
    const weft_track_event *event = context->event;
    if (!event->cells && context->settings->from == TRACK_FROM_CELLS)
        return track_refuse("the settings ask for cells, and the event has none");
    if (!event->cells && !event->hits)
        return track_refuse("the event has no table of hits%s",
                            context->settings->from == TRACK_FROM_HITS ? "" : " or of cells");
    uint64_t cells = 0, hits = 0;
    WEFT_TRY(track_check_table("cells", event->cells, &weft_track_cells_schema, &cells));
    WEFT_TRY(track_check_table("hits", event->hits, &weft_track_hits_schema, &hits));
    if (!event->cells)
        return check_companion("variances", event->variances, &weft_track_variances_schema, hits);
    if (context->detector->lacks_pitches)
        return track_refuse("cells need a detector whose modules have pitches");
    return check_companion("cell_hits", event->cell_hits, &weft_track_links_schema, cells);
}

static weft_status check_module(const track_context *context, const char *noun, uint64_t row,
                                uint32_t module) {
    if (module >= context->detector->module_count)
        return track_refuse("%s %" PRIu64 " is on module %u, but the detector has %zu, from 0", noun, row,
                            module, context->detector->module_count);
    if (context->event->is_sorted && !context->detector->modules[module].is_selected)
        return track_refuse(
            "%s %" PRIu64
            " is on a module that the settings leave out, so the event cannot be submitted as sorted",
            noun, row);
    return WEFT_OK;
}

static uint64_t cell_key(weft_track_cells_const_view cells, uint64_t row) {
    return (uint64_t)weft_at(cells, module, row) << 32 | weft_at(cells, channel, row);
}

weft_status track_check_cells(const track_context *context) {
    const weft_track_cells_const_view cells = weft_track_cells_const_view_of(context->event->cells);
    for (uint64_t row = 0; row < weft_rows(cells); row++) {
        WEFT_TRY(check_module(context, "cell", row, weft_at(cells, module, row)));
        const track_module *module = &context->detector->modules[weft_at(cells, module, row)];
        if (!module->is_selected)
            continue;
        const uint32_t ch0 = weft_at(cells, channel, row) & 0xFFFF, ch1 = weft_at(cells, channel, row) >> 16;
        const uint32_t u_channels = track_channel_count(module->half_u, module->pitch_u),
                       v_channels = track_channel_count(module->half_v, module->pitch_v);
        if (ch0 >= u_channels || ch1 >= v_channels)
            return track_refuse("cell %" PRIu64 " has channels (%u, %u), outside its module's %u by %u", row,
                                ch0, ch1, u_channels, v_channels);
        if (!is_charge(weft_at(cells, value, row)))
            return track_refuse("cell %" PRIu64 " needs a positive value up to %g, not %g", row,
                                TRACK_MOST_CHARGE, weft_at(cells, value, row));
        if (context->event->is_sorted && row > 0 && cell_key(cells, row) <= cell_key(cells, row - 1))
            return track_refuse("the cells are said to be sorted, but cell %" PRIu64
                                " does not come after the one before it",
                                row);
    }
    return WEFT_OK;
}

static weft_status check_variances(const weft_table *table) {
    const weft_track_variances_const_view variances = weft_track_variances_const_view_of(table);
    for (uint64_t row = 0; row < weft_rows(variances); row++) {
        const float var_u = weft_at(variances, var_u, row), var_v = weft_at(variances, var_v, row);
        if (!(var_u > 0 && var_v > 0 && is_coordinate(var_u) && is_coordinate(var_v)))
            return track_refuse("hit %" PRIu64 " needs positive variances, not %g and %g", row, var_u, var_v);
    }
    return WEFT_OK;
}

weft_status track_check_hits(const track_context *context) {
    const weft_track_hits_const_view hits = weft_track_hits_const_view_of(context->event->hits);
    for (uint64_t row = 0; row < weft_rows(hits); row++) {
        WEFT_TRY(check_module(context, "hit", row, weft_at(hits, module, row)));
        const float x = weft_at(hits, x, row), y = weft_at(hits, y, row), z = weft_at(hits, z, row);
        if (!is_coordinate(x) || !is_coordinate(y) || !is_coordinate(z))
            return track_refuse("hit %" PRIu64 " lies at (%g, %g, %g), which is no place", row, x, y, z);
        if (context->event->is_sorted && row > 0 &&
            weft_at(hits, hit_id, row) <= weft_at(hits, hit_id, row - 1))
            return track_refuse("the hits are said to be sorted, but the id of hit %" PRIu64
                                " is not above the one before it",
                                row);
    }
    return context->event->variances ? check_variances(context->event->variances) : WEFT_OK;
}
