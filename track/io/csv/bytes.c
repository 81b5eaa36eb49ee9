#include "bytes.h"

#include "inflater.h"
#include "track/base/array.h"
#include "track/base/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 16 };

static const char ZIP_SIGNATURE[] = "PK\3\4";

struct track_bytes {
    FILE *file;
    track_inflater *inflater; /* NULL for a plain file */
    track_flow flow;
    unsigned char buffer[BUFFER_BYTES];
};

static weft_status refill(track_bytes *bytes) {
    if (bytes->flow.input_count)
        return WEFT_OK;
    bytes->flow.input = bytes->buffer;
    bytes->flow.input_count = (uint32_t)fread(bytes->buffer, 1, sizeof bytes->buffer, bytes->file);
    return ferror(bytes->file) ? track_fail(WEFT_ERROR_SYSTEM, "cannot read it: %s", strerror(errno))
                               : WEFT_OK;
}

static weft_status start(track_bytes *bytes, const char *path) {
    bytes->file = fopen(path, "rbe");
    if (!bytes->file)
        return track_fail(WEFT_ERROR_SYSTEM, "cannot open it: %s", strerror(errno));
    WEFT_TRY(refill(bytes));
    if (memcmp(bytes->buffer, ZIP_SIGNATURE, sizeof ZIP_SIGNATURE - 1) == 0)
        return track_refuse(
            "this is a zip archive or a spreadsheet's own file; unpack it, or save it as CSV");
    const bool is_gzip = bytes->buffer[0] == 0x1F && bytes->buffer[1] == 0x8B;
    return is_gzip ? track_inflater_create(&bytes->inflater) : WEFT_OK;
}

weft_status track_bytes_open(const char *path, track_bytes **bytes) {
    *bytes = track_allocate(1, sizeof **bytes);
    return *bytes ? start(*bytes, path) : WEFT_ERROR_MEMORY;
}

void track_bytes_close(track_bytes *bytes) {
    if (!bytes)
        return;
    track_inflater_destroy(bytes->inflater);
    if (bytes->file)
        (void)fclose(bytes->file);
    free(bytes);
}

static void copy_some(track_flow *flow) {
    const uint32_t count = flow->input_count < flow->room ? flow->input_count : flow->room;
    memcpy(flow->output, flow->input, count);
    flow->input += count;
    flow->input_count -= count;
    flow->output += count;
    flow->room -= count;
}

/* Whatever follows a gzip member must be another, so that no part of a file is passed over. */
static weft_status fill_output(track_bytes *bytes) {
    track_flow *flow = &bytes->flow;
    while (flow->room) {
        WEFT_TRY(refill(bytes));
        const track_flow before = *flow;
        if (!flow->input_count && !flow->is_inside_member)
            break;
        if (bytes->inflater)
            WEFT_TRY(track_inflate_some(bytes->inflater, flow));
        else
            copy_some(flow);
        if (!before.input_count && flow->room == before.room && flow->is_inside_member)
            return track_refuse("the gzip data is cut off; copy the file again");
    }
    return WEFT_OK;
}

weft_status track_bytes_read(track_bytes *bytes, char *target, size_t capacity, size_t *count) {
    bytes->flow.output = (unsigned char *)target;
    bytes->flow.room = (uint32_t)capacity;
    const weft_status status = fill_output(bytes);
    *count = capacity - bytes->flow.room;
    return status;
}
