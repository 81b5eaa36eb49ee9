/*
 * A libFuzzer target for every reader. An input's first byte says which file it replaces in a small, valid
 * event. It works in the current folder, and writes that event's own files to corpus/ to start from.
 */
#include "sample.h"

#include "support/file.h"
#include "track/base/array.h"
#include "track/base/error.h"
#include "track/io/read.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#define SENSOR "576460889742377216"

static const struct {
    const char *name, *text;
} files[] = {
    {"detectors.csv", SAMPLE_DETECTOR},
    {"e-hits.csv", "# hits\r\n" HITS "1,30.5,1e0,2,8,2,9\r\n2.0, \"70\",0,-0.5,8,4,1\r\n"},
    {"e-cells.csv", ";Hit ID;ch0;ch1;value\n0;1;3;2;0,25\n\"a\nb\";1;3;2;1\n;2;199;0;5E-1\n"},
    {"e-particles.csv", PARTICLES "72057594037927937,0,0,0,1,1,1\n"},
    {"e-truth.csv", "hit_id\tparticle_id\n1\t72057594037927937\n2\t0"},
    {"settings.txt", "version = 1\nmin_pt = 0.5 # GeV\nvolumes = 8,13\ndrift_angles = 8:0.1\nfrom = auto\n"},
    /* A detector and an event as ACTS writes them. */
    {"acts.csv",
     "geometry_id,cx,cy,cz,rot_xu,rot_xv,rot_yu,rot_yv,rot_zu,rot_zv,bounds_type,bound_param0,bound_param1,"
     "bound_param2,bound_param3\n" SENSOR ",30,0,0,0,0,1,0,0,1,7,4,5,10,0\n"},
    {"digi.json", "{\"entries\":[{\"volume\":8,\"value\":{\"geometric\":{\"segmentation\":{\"binningdata\":"
                  "[{\"value\":\"binX\",\"type\":\"equidistant\",\"bins\":9,\"min\":-5,\"max\":5}]}}}}]}"},
    {"a-measurements.csv",
     "measurement_id,geometry_id,local0,local1,var_local0,var_local1\n4," SENSOR ",1,0,0.1,0\n"},
    {"a-cells.csv", "geometry_id,measurement_id,channel0,channel1,value\n" SENSOR ",4,5,0,1\n"},
    {"a-particles.csv", PARTICLES "1,0,0,0,1,1,1\n"},
    {"a-hits.csv", "particle_id,geometry_id\n1," SENSOR "\n"},
    {"a-measurement-simhit-map.csv", "measurement_id,hit_id\n4,0\n"},
    {"map.csv", "r,z,br,bz\n0,0,0,2\n9,0,0,2\n0,9,0,1\n9,9,1,1\n"},
};

static void require(bool condition) {
    if (!condition)
        abort();
}

/* Files in memory, behind links with the right names, keep the disk out of the loop. */
static int descriptors[TRACK_COUNT_OF(files)];

static void fill(size_t file, const void *bytes, size_t size) {
    require(ftruncate(descriptors[file], 0) == 0 &&
            pwrite(descriptors[file], bytes, size, 0) == (ssize_t)size);
}

static void write_seed_input(size_t file, const char *mode) {
    char path[64];
    snprintf(path, sizeof path, "corpus/%zu%s", file, mode);
    require(write_whole_file(path, &(char){(char)file}, 1));
    gzFile seed = gzopen(path, mode);
    require(seed && gzputs(seed, files[file].text) > 0 && gzclose(seed) == Z_OK);
}

int LLVMFuzzerInitialize(int *count, char ***words) {
    (void)count, (void)words;
    require(make_folders("corpus"));
    for (size_t i = 0; i < TRACK_COUNT_OF(files); i++) {
        char target[64];
        descriptors[i] = memfd_create(files[i].name, 0);
        snprintf(target, sizeof target, "/proc/self/fd/%d", descriptors[i]);
        unlink(files[i].name);
        require(symlink(target, files[i].name) == 0);
        fill(i, files[i].text, strlen(files[i].text));
        write_seed_input(i, "aT");
        write_seed_input(i, "a1");
    }
    return 0;
}

/* What the pipeline relies on. */
static void check_event(const track_record *record, const track_detector *detector) {
    const weft_track_hits_view hits = weft_track_hits_view_of(record->hits);
    for (size_t i = 0; i < weft_rows(hits); i++)
        require(weft_at(hits, module, i) < detector->module_count &&
                isfinite(weft_at(hits, x, i) + weft_at(hits, y, i) + weft_at(hits, z, i)));
    if (!record->cells)
        return;
    const weft_track_cells_view cells = weft_track_cells_view_of(record->cells);
    for (size_t i = 0; i < weft_rows(cells); i++) {
        const uint32_t channel = weft_at(cells, channel, i);
        require(weft_at(cells, module, i) < detector->module_count &&
                (uint16_t)channel <= TRACK_MAX_CHANNEL && channel >> 16 <= TRACK_MAX_CHANNEL);
        require(weft_at(cells, value, i) > 0 && isfinite(weft_at(cells, value, i)));
        const uint32_t hit = track_table_words(record->cell_hits)[i];
        require(hit < weft_rows(hits) || hit == TRACK_NO_ROW);
    }
}

/* Settings that name what the detector lacks are no fault of either file. */
static bool apply(track_detector *detector, const track_settings *settings) {
    track_settings defaults = track_default_settings();
    defaults.volumes = (track_volumes){.is_named = true, .is_all = true};
    return track_detector_apply(detector, settings) == WEFT_OK ||
           track_detector_apply(detector, &defaults) == WEFT_OK;
}

static bool read_event(const char *detector_path, const char *digitisation, const char *prefix) {
    track_settings settings = track_default_settings();
    track_detector detector = {0};
    track_record record = {0};
    bool succeeded = weft_track_settings_read(&settings, "settings.txt") == WEFT_OK &&
                     track_detector_read(&detector, detector_path) == WEFT_OK &&
                     (!digitisation || weft_track_detector_digitise(&detector, digitisation) == WEFT_OK) &&
                     apply(&detector, &settings) &&
                     track_record_read(&record, prefix, &detector, &settings, true) == WEFT_OK;
    if (succeeded)
        check_event(&record, &detector);
    track_record_free(&record);
    track_detector_free(&detector);
    return succeeded;
}

static bool read_map(void) {
    track_field_map map = {0};
    const bool succeeded = track_field_map_read(&map, "map.csv") == WEFT_OK;
    require(!succeeded || isfinite(track_field_map_at(&map, 3, -4).radial));
    track_field_map_free(&map);
    return succeeded;
}

static bool read_what_uses(size_t file) {
    enum { FIRST_OF_ACTS = 6 };
    if (file < FIRST_OF_ACTS)
        return read_event("detectors.csv", NULL, "e");
    return file + 1 < TRACK_COUNT_OF(files) ? read_event("acts.csv", "digi.json", "a") : read_map();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) {
        for (size_t file = 0; file < TRACK_COUNT_OF(files); file++)
            require(read_what_uses(file));
        return 0;
    }
    size_t file = bytes[0] % TRACK_COUNT_OF(files);
    fill(file, bytes + 1, size - 1);
    track_set_error("none");
    require(read_what_uses(file) || strstr(weft_error_message(), "digi.json:") ||
            strstr(weft_error_message(), ".csv:") || strstr(weft_error_message(), "settings.txt:"));
    fill(file, files[file].text, strlen(files[file].text));
    return 0;
}
