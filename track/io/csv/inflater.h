/** Unpacks gzip data piece by piece, with the library that the build has chosen: ISA-L, or else zlib. */
#ifndef TRACK_INFLATER_H
#define TRACK_INFLATER_H

#include <stdbool.h>
#include <stdint.h>
#include <weft/status.h>

typedef struct track_inflater track_inflater;

/** The bytes that are still to be unpacked, and the room that is left for the result. */
typedef struct track_flow {
    unsigned char *input, *output;
    uint32_t input_count, room;
    bool is_inside_member; /* a gzip file is one or more members, each with a header and a checksum */
} track_flow;

/** Destroy it even after a failure. */
weft_status track_inflater_create(track_inflater **inflater);
/** Takes NULL. */
void track_inflater_destroy(track_inflater *inflater);

/** Advances the flow until its input or its room is used up, or a member ends. Refuses damaged data. */
weft_status track_inflate_some(track_inflater *inflater, track_flow *flow);

#endif
