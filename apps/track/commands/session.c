#include "session.h"

#include "../failure.h"
#include "../ranks/ranks.h"
#include "track/base/random.h"
#include "track/io/read.h"
#include "workers.h"

#include <stdlib.h>
#include <string.h>

static bool find_detector(const char *prefix, char path[PATH_MAX]) {
    return track_check(track_find_detector_file(prefix, path)) &&
           (path[0] ||
            TRACK_FAIL(
                "%s: no detectors.csv[.gz] is beside this event or one folder up; give --detector FILE",
                prefix));
}

static bool is_same_file(const char *first, const char *second) {
    char one[PATH_MAX], other[PATH_MAX];
    return realpath(first, one) && realpath(second, other) && strcmp(one, other) == 0;
}

static bool check_same_detector(const track_session *session, const char *first_path, const char *prefix) {
    char path[PATH_MAX];
    if (!find_detector(prefix, path))
        return false;
    if (is_same_file(first_path, path))
        return true;
    track_detector other = {0};
    bool succeeded =
        track_check(track_detector_read(&other, path)) &&
        (track_detector_checksum(&other) == track_detector_checksum(&session->detector) ||
         TRACK_FAIL("%s and %s are different detectors; run their events separately", first_path, path));
    track_detector_free(&other);
    return succeeded;
}

static bool is_first_in_folder(const track_event_list *events, size_t index) {
    for (size_t earlier = index; earlier-- > 0;)
        if (track_share_folder(events->prefixes[earlier], events->prefixes[index]))
            return false;
    return true;
}

static bool read_detector(track_session *session) {
    const track_event_list *events = &session->events;
    if (session->options->detector)
        return track_check(track_detector_read(&session->detector, session->options->detector));
    char path[PATH_MAX];
    if (!find_detector(events->prefixes[0], path) ||
        !track_check(track_detector_read(&session->detector, path)))
        return false;
    for (size_t i = 1; i < events->count; i++)
        if (is_first_in_folder(events, i) && !check_same_detector(session, path, events->prefixes[i]))
            return false;
    return true;
}

static uint64_t add_text(uint64_t checksum, const char *text) {
    for (; *text; text++)
        checksum = track_mix_bits(checksum + (unsigned char)*text);
    return checksum;
}

bool track_session_sum_settings(const track_session *session, const track_settings *settings,
                                uint64_t *checksum) {
    track_settings resolved = *settings;
    resolved.names_phi_bins = true;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream)
        track_detector_write_settings(stream, &session->detector, &resolved);
    const bool succeeded = stream && fclose(stream) == 0 && text;
    if (succeeded)
        *checksum = add_text(0, text);
    free(text);
    return succeeded || TRACK_FAIL("out of memory for the settings");
}

static bool is_as_on_first_rank(uint64_t checksum) {
    uint64_t *checksums = track_ranks_gather(&checksum, sizeof checksum);
    const bool is_same = checksums[0] == checksum;
    free(checksums);
    return is_same;
}

static bool check_ranks_have_same_settings(const track_session *session) {
    uint64_t checksum = 0;
    return track_ranks_agree(track_session_sum_settings(session, &session->options->settings, &checksum)) &&
           track_ranks_agree(is_as_on_first_rank(checksum + track_detector_checksum(&session->detector)) ||
                             TRACK_FAIL("rank %d has other settings or another detector than rank 0",
                                        track_ranks_place().rank));
}

/* Ranks share the events by their place in the list, so a list that differs would lose some in silence. */
static bool check_ranks_see_same_events(const track_event_list *events) {
    uint64_t checksum = 0;
    for (size_t i = 0; i < events->count; i++)
        checksum = add_text(checksum, track_event_name(events->prefixes[i]));
    return is_as_on_first_rank(checksum) ||
           TRACK_FAIL("rank %d sees other events than rank 0; all ranks need the same inputs",
                      track_ranks_place().rank);
}

bool track_session_open(track_session *session) {
    const track_options *options = session->options;
    for (size_t i = 0; i < options->input_count; i++) {
        if (track_check(track_event_list_add(&session->events, options->inputs[i])))
            continue;
        session->bad_input_count++;
        if (track_ranks_place().rank == 0)
            track_print_error();
    }
    return track_ranks_agree(track_check(track_event_list_finish(&session->events))) &&
           track_ranks_agree(check_ranks_see_same_events(&session->events)) && session->events.count > 0 &&
           track_ranks_agree(read_detector(session) &&
                             track_check(track_detector_apply(&session->detector, &options->settings))) &&
           check_ranks_have_same_settings(session);
}

bool track_session_open_devices(track_session *session) {
    const track_options *options = session->options;
    if (!track_devices_open(&session->devices, options->device, track_ranks_place()))
        return false;
    for (size_t i = 0; i < session->devices.count; i++) {
        track_device *device = &session->devices.list[i];
        if (!track_check(weft_tracker_open(device->handle, &session->detector, &options->settings,
                                           &options->tracker, &device->tracker)))
            return false;
    }
    return true;
}

void track_session_close(track_session *session) {
    track_devices_close(&session->devices);
    track_detector_free(&session->detector);
    track_event_list_free(&session->events);
}

size_t track_file_worker_count(const track_options *options, uint64_t event_count) {
    uint64_t count = options->jobs ? options->jobs : track_core_count();
    if (!options->jobs && options->streams[0] > count)
        count = options->streams[0];
    count = count < event_count ? count : event_count;
    return count ? count : 1;
}
