#include "inflater.h"

#include "track/base/array.h"
#include "track/base/error.h"

#include <stdlib.h>

#ifdef TRACK_HAS_ISAL

#include <isa-l/igzip_lib.h>

/* isal_inflate can read a header by itself, but forgets its flags if it comes in two pieces. */
struct track_inflater {
    struct inflate_state state;
    struct isal_gzip_header header;
    bool has_header;
};

weft_status track_inflater_create(track_inflater **inflater) {
    *inflater = track_allocate(1, sizeof **inflater);
    return *inflater ? WEFT_OK : WEFT_ERROR_MEMORY;
}

void track_inflater_destroy(track_inflater *inflater) {
    free(inflater);
}

weft_status track_inflate_some(track_inflater *inflater, track_flow *flow) {
    struct inflate_state *state = &inflater->state;
    if (!flow->is_inside_member) {
        isal_inflate_init(state);
        isal_gzip_header_init(&inflater->header);
        state->crc_flag = ISAL_GZIP_NO_HDR_VER;
        inflater->has_header = false;
    }
    state->next_in = flow->input;
    state->avail_in = flow->input_count;
    state->next_out = flow->output;
    state->avail_out = flow->room;
    int status = inflater->has_header ? ISAL_DECOMP_OK : isal_read_gzip_header(state, &inflater->header);
    inflater->has_header = status == ISAL_DECOMP_OK;
    if (inflater->has_header)
        status = isal_inflate(state);
    *flow = (track_flow){state->next_in, state->next_out, state->avail_in, state->avail_out,
                         .is_inside_member = state->block_state != ISAL_BLOCK_FINISH};
    if (status >= ISAL_DECOMP_OK)
        return WEFT_OK;
    return track_refuse("the gzip data is damaged (%s)", !inflater->has_header ? "incorrect header"
                                                         : status == ISAL_INCORRECT_CHECKSUM
                                                             ? "incorrect checksum"
                                                             : "invalid block");
}

#else

#include <zlib.h>

struct track_inflater {
    z_stream stream;
};

weft_status track_inflater_create(track_inflater **inflater) {
    enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };
    *inflater = track_allocate(1, sizeof **inflater);
    return *inflater && inflateInit2(&(*inflater)->stream, GZIP_WINDOW_BITS) == Z_OK
               ? WEFT_OK
               : track_fail(WEFT_ERROR_MEMORY, "out of memory for gzip");
}

void track_inflater_destroy(track_inflater *inflater) {
    if (inflater)
        inflateEnd(&inflater->stream);
    free(inflater);
}

weft_status track_inflate_some(track_inflater *inflater, track_flow *flow) {
    z_stream *stream = &inflater->stream;
    stream->next_in = flow->input;
    stream->avail_in = flow->input_count;
    stream->next_out = flow->output;
    stream->avail_out = flow->room;
    int status = inflate(stream, Z_NO_FLUSH);
    *flow = (track_flow){stream->next_in, stream->next_out, stream->avail_in, stream->avail_out,
                         .is_inside_member = status != Z_STREAM_END};
    if (status == Z_STREAM_END)
        status = inflateReset(stream);
    if (status == Z_OK || status == Z_BUF_ERROR)
        return WEFT_OK;
    return track_refuse("the gzip data is damaged (%s)", stream->msg ? stream->msg : zError(status));
}

#endif
