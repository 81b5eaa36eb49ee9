#include "bytes.h"

#include "track/base/array.h"
#include "track/base/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BUFFER_BYTES = 1 << 16, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

static const char ZIP_SIGNATURE[] = "PK\3\4";

/* zlib's gzread is not used because it passes over anything it does not know after the first member. */
struct track_bytes {
    FILE *file;
    z_stream stream;
    bool is_gzip, is_inside_member;
    unsigned char buffer[BUFFER_BYTES];
};

static weft_status refill(track_bytes *bytes) {
    if (bytes->stream.avail_in)
        return WEFT_OK;
    bytes->stream.next_in = bytes->buffer;
    bytes->stream.avail_in = (uInt)fread(bytes->buffer, 1, sizeof bytes->buffer, bytes->file);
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
    bytes->is_gzip = bytes->buffer[0] == 0x1F && bytes->buffer[1] == 0x8B;
    if (bytes->is_gzip && inflateInit2(&bytes->stream, GZIP_WINDOW_BITS) != Z_OK)
        return track_fail(WEFT_ERROR_MEMORY, "out of memory for gzip");
    return WEFT_OK;
}

weft_status track_bytes_open(const char *path, track_bytes **bytes) {
    *bytes = track_allocate(1, sizeof **bytes);
    return *bytes ? start(*bytes, path) : WEFT_ERROR_MEMORY;
}

void track_bytes_close(track_bytes *bytes) {
    if (!bytes)
        return;
    if (bytes->is_gzip)
        inflateEnd(&bytes->stream);
    if (bytes->file)
        (void)fclose(bytes->file);
    free(bytes);
}

static void copy_some(z_stream *stream) {
    uInt count = stream->avail_in < stream->avail_out ? stream->avail_in : stream->avail_out;
    memcpy(stream->next_out, stream->next_in, count);
    stream->next_in += count;
    stream->avail_in -= count;
    stream->next_out += count;
    stream->avail_out -= count;
}

static weft_status inflate_some(track_bytes *bytes) {
    int status = inflate(&bytes->stream, Z_NO_FLUSH);
    bytes->is_inside_member = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(&bytes->stream);
    if (status == Z_BUF_ERROR)
        return track_refuse("the gzip data is cut off; copy the file again");
    if (status == Z_OK)
        return WEFT_OK;
    return track_refuse("the gzip data is damaged (%s)",
                        bytes->stream.msg ? bytes->stream.msg : zError(status));
}

static weft_status fill_output(track_bytes *bytes) {
    while (bytes->stream.avail_out) {
        WEFT_TRY(refill(bytes));
        if (!bytes->stream.avail_in && !bytes->is_inside_member)
            break;
        if (!bytes->is_gzip)
            copy_some(&bytes->stream);
        else
            WEFT_TRY(inflate_some(bytes));
    }
    return WEFT_OK;
}

weft_status track_bytes_read(track_bytes *bytes, char *target, size_t capacity, size_t *count) {
    bytes->stream.next_out = (Bytef *)target;
    bytes->stream.avail_out = (uInt)capacity;
    const weft_status status = fill_output(bytes);
    *count = capacity - bytes->stream.avail_out;
    return status;
}
