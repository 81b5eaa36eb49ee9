/** The reconstruction on one device. On failure, weft_error_message() has the cause. */
#ifndef TRACK_PIPELINE_H
#define TRACK_PIPELINE_H

#include "track/model.h"

#include <weft/weft.h>

/** The detector and the cuts on a device. Shared by any number of threads; outlives its inputs and streams.
 */
typedef struct track_engine track_engine;
/** An event in host memory that the device can read. Streams may share one while nobody sets it. */
typedef struct track_input track_input;
/** A queue with the tables for one event in flight. For one thread at a time. A failed call drops the event
 * and frees the tables. */
typedef struct track_stream track_stream;

/** Switches that turn the runtime's features off, to measure what each is worth. Zero is the fastest. */
typedef struct track_engine_options {
    bool without_graphs;
    bool without_pools;
} track_engine_options;

weft_status track_engine_create(weft_device *device, const track_detector *detector, const track_cuts *cuts,
                                track_engine_options options, track_engine **engine);
void track_engine_destroy(track_engine *engine);

weft_status track_input_create(track_engine *engine, track_input **input);
/** Copies the event in, reusing the input's memory. */
weft_status track_input_set(track_input *input, const track_event *event);
void track_input_destroy(track_input *input);

weft_status track_stream_create(track_engine *engine, track_stream **stream);
void track_stream_destroy(track_stream *stream);

/** Queues the upload, every stage and the download: of the seeds, and with `with_points` of the rest too. */
weft_status track_stream_submit(track_stream *stream, const track_input *input, bool with_points);
/** Waits until the seeds are in host memory. If a table was too small, grows it and runs the event again. */
weft_status track_stream_finish(track_stream *stream, size_t *seed_count);
/** The finished event, which was submitted `with_points`. Borrowed until the next call. */
weft_status track_stream_result(track_stream *stream, track_result *result);
/** The device memory that the stream's tables hold. */
size_t track_stream_device_bytes(const track_stream *stream);

#endif
