/* The tables of a stream, and the constant ones of a tracker. */
#include "internal.h"

#include "track/base/error.h"

#include <string.h>

const track_slot *track_workspace_find(const track_workspace *workspace, const char *name) {
    for (const track_slot *slot = workspace->slots; slot < workspace->slots + workspace->count; slot++)
        if (strcmp(slot->schema->name, name) == 0)
            return slot;
    return NULL;
}

/* Each source file has its own copy of a schema. The signature spares most comparisons of names. */
static track_slot *find_slot(track_workspace *workspace, const weft_schema *schema) {
    for (track_slot *slot = workspace->slots; slot < workspace->slots + workspace->count; slot++)
        if (slot->schema->signature == schema->signature && strcmp(slot->schema->name, schema->name) == 0)
            return slot;
    return NULL;
}

static weft_status claim_slot(track_workspace *workspace, const weft_schema *schema, track_slot **slot) {
    *slot = find_slot(workspace, schema);
    if (*slot)
        return WEFT_OK;
    if (workspace->count == TRACK_MAX_TABLES)
        return track_fail(WEFT_ERROR_RANGE, "the stages have more than %d tables", TRACK_MAX_TABLES);
    *slot = &workspace->slots[workspace->count++];
    **slot = (track_slot){.schema = schema};
    return WEFT_OK;
}

void track_workspace_release(track_workspace *workspace, weft_queue *queue) {
    for (size_t i = 0; i < workspace->count; i++) {
        weft_table_destroy(queue, workspace->slots[i].on_device);
        weft_table_destroy(queue, workspace->slots[i].on_host);
    }
    workspace->count = 0;
}

static bool can_be_kept(const track_context *context, const weft_table *table, uint64_t rows) {
    return table && !context->tracker->options.without_pools && weft_table_capacity(table) >= rows;
}

static weft_status replace_table(const track_context *context, const weft_schema *schema,
                                 weft_memory_kind memory, uint64_t rows, uint64_t values,
                                 weft_table **table) {
    const weft_tracker *tracker = context->tracker;
    weft_table_destroy(context->queue, *table);
    *table = NULL;
    const weft_table_options options = {.size = sizeof options,
                                        .resource = (tracker->options.without_pools
                                                         ? weft_driver_resource
                                                         : weft_default_pool)(tracker->device, memory),
                                        .capacity = rows,
                                        .value_capacity = values};
    return weft_table_create(context->queue, schema, &options, table);
}

weft_status track_reserve(const track_context *context, const weft_schema *schema, uint64_t rows,
                          uint64_t values) {
    track_slot *slot = NULL;
    WEFT_TRY(claim_slot(&context->stream->workspace, schema, &slot));
    slot->is_new = !can_be_kept(context, slot->on_device, rows) || slot->device_values < values;
    if (!slot->is_new)
        return WEFT_OK;
    slot->device_values = values;
    return replace_table(context, schema, WEFT_MEMORY_DEVICE, rows, values, &slot->on_device);
}

/* Emptying it means that a launch which was left out cannot pass off the last event's rows as this one's. */
weft_status track_reserve_on_host(const track_context *context, const weft_schema *schema, uint64_t rows,
                                  uint64_t values) {
    track_slot *slot = NULL;
    WEFT_TRY(claim_slot(&context->stream->workspace, schema, &slot));
    if (can_be_kept(context, slot->on_host, rows) && slot->host_values >= values)
        return weft_table_clear_now(slot->on_host);
    slot->host_values = values;
    return replace_table(context, schema, WEFT_MEMORY_PINNED, rows, values, &slot->on_host);
}

weft_status track_reserve_download(const track_context *context, const weft_schema *schema, uint64_t rows,
                                   uint64_t values) {
    WEFT_TRY(track_reserve(context, schema, rows, values));
    return track_reserve_on_host(context, schema, rows, values);
}

bool track_table_is_new(const track_context *context, const weft_schema *schema) {
    const track_slot *slot = find_slot(&context->stream->workspace, schema);
    return slot && slot->is_new;
}

/* The headroom spares events of about the same size from growing it again. */
bool track_grow(uint64_t *size, uint64_t demand) {
    if (demand <= *size)
        return false;
    *size = (demand + demand / 8 + 31) / 32 * 32;
    return true;
}

weft_table *track_table(const track_context *context, const weft_schema *schema) {
    const track_slot *slot = context->stream ? find_slot(&context->stream->workspace, schema) : NULL;
    if (!slot)
        slot = find_slot(&context->tracker->constants, schema);
    return slot ? slot->on_device : NULL;
}

weft_table *track_table_on_host(const track_context *context, const weft_schema *schema) {
    const track_slot *slot = find_slot(&context->stream->workspace, schema);
    return slot ? slot->on_host : NULL;
}

weft_status track_queue_download(const track_context *context, const weft_schema *schema) {
    track_slot *slot = find_slot(&context->stream->workspace, schema);
    if (!slot)
        return track_fail(WEFT_ERROR_STATE, "table '%s' is to be downloaded, but no stage reserved it",
                          schema->name);
    slot->is_downloaded = true;
    return WEFT_OK;
}

/*
 * A small table is copied by a kernel, and a large one by a GPU's copy engine. A kernel that follows such a
 * copy holds up all streams that share its hardware queue, so the large tables go last.
 */
weft_status track_workspace_download(const track_workspace *workspace, weft_queue *queue) {
    const track_slot *order[TRACK_MAX_TABLES];
    size_t count = 0;
    for (const track_slot *slot = workspace->slots; slot < workspace->slots + workspace->count; slot++) {
        if (!slot->is_downloaded)
            continue;
        size_t place = count++;
        for (; place > 0 && weft_table_bytes(order[place - 1]->on_device) > weft_table_bytes(slot->on_device);
             place--)
            order[place] = order[place - 1];
        order[place] = slot;
    }
    for (size_t i = 0; i < count; i++)
        WEFT_TRY(weft_table_copy_bulk(queue, order[i]->on_host, order[i]->on_device));
    return WEFT_OK;
}

weft_status track_add_constant(const track_context *context, const weft_table *table) {
    const weft_schema *schema = weft_table_schema(table);
    weft_table_size size = {0};
    track_slot *slot = NULL;
    WEFT_TRY(weft_table_measure(NULL, table, NULL, &size));
    WEFT_TRY(claim_slot(&context->tracker->constants, schema, &slot));
    WEFT_TRY(replace_table(context, schema, WEFT_MEMORY_DEVICE, size.count, 0, &slot->on_device));
    slot->schema = weft_table_schema(slot->on_device); /* the caller's copy goes with the caller's table */
    WEFT_TRY(weft_table_copy(context->queue, slot->on_device, table));
    return weft_queue_wait(context->queue);
}

size_t weft_track_stream_device_bytes(const weft_track_stream *stream) {
    size_t bytes = 0;
    for (size_t i = 0; stream && i < stream->workspace.count; i++)
        bytes += weft_table_bytes(stream->workspace.slots[i].on_device);
    return bytes;
}
