#include "settings.h"

#include "track/base/array.h"
#include "track/base/error.h"
#include "track/io/csv/fields.h"
#include "track/io/csv/value.h"
#include "track/seeds/cuts.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { FILE_VERSION = 1, NAME_BYTES = 64, VALUE_BYTES = 8192 };

static const double MAX_DRIFT_ANGLE = 1.5;
static const char *const source_names[] = {"auto", "cells", "hits"};

track_settings track_default_settings(void) {
    return (track_settings){.cuts = track_default_cuts(),
                            .volumes = {[7] = true, [8] = true, [9] = true},
                            .drift_angles = {[8] = 0.12, [13] = -0.12, [17] = -0.08}};
}

static bool set_from(track_settings *settings, const char *value) {
    for (size_t i = 0; i < TRACK_COUNT_OF(source_names); i++) {
        if (strcasecmp(value, source_names[i]) == 0) {
            settings->from = (track_source)i;
            return true;
        }
    }
    return TRACK_FAIL("from must be cells, hits or auto, not '%s'", value);
}

static bool set_volumes(track_settings *settings, const char *value) {
    memset(settings->volumes, 0, sizeof settings->volumes);
    settings->names_volumes = true;
    settings->all_volumes = strcasecmp(value, "all") == 0;
    track_fields list = track_fields_of(track_span_of(value), ',');
    for (track_span item; !settings->all_volumes && track_fields_next(&list, &item);) {
        uint64_t volume = 0;
        if (!track_read_whole("volumes", item, 0, TRACK_MAX_VOLUME, &volume))
            return false;
        settings->volumes[volume] = true;
    }
    return true;
}

static bool set_drift_angles(track_settings *settings, const char *value) {
    track_fields list = track_fields_of(track_span_of(value), ',');
    for (track_span item; track_fields_next(&list, &item);) {
        const char *colon = memchr(item.begin, ':', track_span_length(item));
        uint64_t volume = 0;
        if (!colon)
            return TRACK_FAIL("drift_angles must be VOLUME:ANGLE pairs such as 8:0.12,13:-0.12, not '%s'",
                              value);
        if (!track_read_whole("drift_angles: a volume", (track_span){item.begin, colon}, 0, TRACK_MAX_VOLUME,
                              &volume) ||
            !track_read_real("drift_angles: an angle", (track_span){colon + 1, item.end}, -MAX_DRIFT_ANGLE,
                             MAX_DRIFT_ANGLE, &settings->drift_angles[volume]))
            return false;
    }
    return true;
}

static bool set_cut(track_cuts *cuts, const track_cut *cut, const char *text) {
    double value = 0;
    if (!track_read_real(cut->name, track_span_of(text), cut->least, cut->most, &value))
        return false;
    if (cut->is_count && value != floor(value))
        return TRACK_FAIL("%s must be a whole number, not %s", cut->name, text);
    track_cut_set(cuts, cut, value);
    return true;
}

static bool is_phi_bins(const track_cut *cut) {
    return cut->offset == offsetof(track_cuts, phi_bins);
}

static bool set_cut_and_follow(track_settings *settings, const track_cut *cut, const char *text) {
    const bool is_automatic = is_phi_bins(cut) && strcasecmp(text, "auto") == 0;
    if (!is_automatic && !set_cut(&settings->cuts, cut, text))
        return false;
    if (is_phi_bins(cut))
        settings->names_phi_bins = !is_automatic;
    if (!settings->names_phi_bins)
        settings->cuts.phi_bins = track_phi_bins_for(&settings->cuts);
    return true;
}

static const struct {
    const char *name;
    bool (*set)(track_settings *settings, const char *value);
} lists[] = {{"from", set_from}, {"volumes", set_volumes}, {"drift_angles", set_drift_angles}};

static bool has_name(const char *text, const char *name) {
    for (; *text && *name; text++, name++)
        if ((*text == '-' ? '_' : tolower((unsigned char)*text)) != *name)
            return false;
    return !*text && !*name;
}

/* Settings are numbered with the cuts first. An unknown name gives the number after the last. */
static size_t find_setting(const char *name) {
    size_t at = 0;
    while (at < track_cut_count + TRACK_COUNT_OF(lists) &&
           !has_name(name, at < track_cut_count ? track_cut_list[at].name : lists[at - track_cut_count].name))
        at++;
    return at;
}

bool track_is_setting(const char *name) {
    return find_setting(name) < track_cut_count + TRACK_COUNT_OF(lists);
}

bool track_settings_set(track_settings *settings, const char *name, const char *value) {
    if (!track_is_setting(name))
        return TRACK_FAIL("there is no setting '%s'; 'weft-track run --help' lists them", name);
    size_t at = find_setting(name);
    return at < track_cut_count ? set_cut_and_follow(settings, &track_cut_list[at], value)
                                : lists[at - track_cut_count].set(settings, value);
}

bool track_settings_check(const track_settings *settings) {
    const track_cuts *cuts = &settings->cuts;
    if (cuts->min_delta_radius >= cuts->max_delta_radius)
        return TRACK_FAIL("min_delta_radius (%g) must be less than max_delta_radius (%g)",
                          cuts->min_delta_radius, cuts->max_delta_radius);
    if (2 * cuts->min_delta_radius >= cuts->max_radius)
        return TRACK_FAIL(
            "max_radius (%g) leaves no room for three points that are min_delta_radius (%g) apart",
            cuts->max_radius, cuts->min_delta_radius);
    return true;
}

static bool copy_field(track_span span, char *target, size_t capacity) {
    track_fields whole = track_fields_of(span, '\n');
    (void)track_fields_next(&whole, &span);
    size_t length = track_span_length(span);
    if (length >= capacity || memchr(span.begin, '\0', length))
        return TRACK_FAIL("this is not a setting; expected 'name = value'");
    memcpy(target, span.begin, length);
    target[length] = '\0';
    return true;
}

static bool read_line(track_settings *settings, track_span line, uint64_t *seen) {
    const char *comment = memchr(line.begin, '#', track_span_length(line));
    line = track_span_trim((track_span){line.begin, comment ? comment : line.end});
    if (line.begin == line.end)
        return true;
    const char *equals = memchr(line.begin, '=', track_span_length(line));
    if (!equals)
        return TRACK_FAIL("expected 'name = value'");
    char name[NAME_BYTES], value[VALUE_BYTES];
    if (!copy_field((track_span){line.begin, equals}, name, sizeof name) ||
        !copy_field((track_span){equals + 1, line.end}, value, sizeof value))
        return false;
    uint64_t version = 0, bit = (uint64_t)1 << find_setting(name);
    if (has_name(name, "version"))
        return track_read_whole("version", track_span_of(value), 1, UINT64_MAX, &version) &&
               (version == FILE_VERSION ||
                TRACK_FAIL("the file has version %s, but this weft-track reads version %d", value,
                           FILE_VERSION));
    if (*seen & bit)
        return TRACK_FAIL("%s is set a second time", name);
    *seen |= bit;
    return track_settings_set(settings, name, value);
}

static bool read_lines(track_settings *settings, track_text *text, const char *path) {
    for (uint64_t seen = 0;;) {
        track_span line;
        track_read read = track_text_next(text, &line);
        if (read != TRACK_READ_ONE)
            return read == TRACK_READ_END;
        if (!read_line(settings, line, &seen))
            return TRACK_FAIL("%s:%zu: %s", path, track_text_line_number(text), track_error_message());
    }
}

bool track_settings_read(track_settings *settings, const char *path) {
    track_text *text = track_text_open(path);
    bool succeeded = text && read_lines(settings, text, path);
    track_text_close(text);
    return succeeded;
}

static void write_exactly(FILE *stream, double value) {
    char text[32];
    (void)snprintf(text, sizeof text, "%.15g", value);
    fprintf(stream, strtod(text, NULL) == value ? "%.15g" : "%.17g", value);
}

static void write_volumes(FILE *stream, const track_settings *settings) {
    const char *separator = "";
    fprintf(stream, "volumes = %s", settings->all_volumes ? "all" : "");
    for (int volume = 0; volume <= TRACK_MAX_VOLUME; volume++) {
        if (settings->volumes[volume]) {
            fprintf(stream, "%s%d", separator, volume);
            separator = ",";
        }
    }
}

/* An angle that is zero here but not by default has to be written too. */
static void write_drift_angles(FILE *stream, const track_settings *settings) {
    const track_settings defaults = track_default_settings();
    const char *separator = "drift_angles = ";
    for (int volume = 0; volume <= TRACK_MAX_VOLUME; volume++) {
        if (settings->drift_angles[volume] != 0 || defaults.drift_angles[volume] != 0) {
            fprintf(stream, "%s%d:", separator, volume);
            write_exactly(stream, settings->drift_angles[volume]);
            separator = ",";
        }
    }
}

void track_settings_write(FILE *stream, const track_settings *settings) {
    fprintf(stream, "version = %d\nfrom = %s\n", FILE_VERSION, source_names[settings->from]);
    write_volumes(stream, settings);
    fputc('\n', stream);
    write_drift_angles(stream, settings);
    for (size_t i = 0; i < track_cut_count; i++) {
        fprintf(stream, "\n%s = ", track_cut_list[i].name);
        if (is_phi_bins(&track_cut_list[i]) && !settings->names_phi_bins)
            fputs("auto # ", stream);
        write_exactly(stream, track_cut_get(&settings->cuts, &track_cut_list[i]));
    }
    fputc('\n', stream);
}

void track_settings_write_help(FILE *stream) {
    for (size_t i = 0; i < track_cut_count; i++) {
        const track_cut *cut = &track_cut_list[i];
        char flag[NAME_BYTES];
        (void)snprintf(flag, sizeof flag, is_phi_bins(cut) ? "%s auto (%g)" : "%s %g", cut->name,
                       cut->standard);
        for (char *at = strchr(flag, '_'); at; at = strchr(at, '_'))
            *at = '-';
        fprintf(stream, "  --%-29s %s\n", flag, cut->meaning);
    }
}
