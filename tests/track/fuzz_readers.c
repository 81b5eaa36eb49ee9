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

static const struct {
    const char *name, *text;
} files[] = {
    {"detectors.csv", SAMPLE_DETECTOR},
    {"e-hits.csv", "# hits\r\n" HITS "1,30.5,1e0,2,8,2,9\r\n2.0, \"70\",0,-0.5,8,4,1\r\n"},
    {"e-cells.csv", ";Hit ID;ch0;ch1;value\n0;1;3;2;0,25\n\"a\nb\";1;3;2;1\n;2;199;0;5E-1\n"},
    {"e-particles.csv", PARTICLES "72057594037927937,0,0,0,1,1,1\n"},
    {"e-truth.csv", "hit_id\tparticle_id\n1\t72057594037927937\n2\t0"},
    {"settings.txt", "version = 1\nmin_pt = 0.5 # GeV\nvolumes = 8,13\ndrift_angles = 8:0.1\nfrom = auto\n"},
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
        require(track_table_words(record->cell_hits)[i] < weft_rows(hits));
    }
}

/* Settings that name what the detector lacks are no fault of either file. */
static bool apply(track_detector *detector, const track_settings *settings) {
    track_settings defaults = track_default_settings();
    defaults.volumes = (track_volumes){.is_named = true, .is_all = true};
    return track_detector_apply(detector, settings) == WEFT_OK ||
           track_detector_apply(detector, &defaults) == WEFT_OK;
}

static bool read_everything(void) {
    track_settings settings = track_default_settings();
    track_detector detector = {0};
    track_record record = {0};
    bool succeeded = weft_track_settings_read(&settings, "settings.txt") == WEFT_OK &&
                     track_detector_read(&detector, "detectors.csv") == WEFT_OK &&
                     apply(&detector, &settings) &&
                     track_record_read(&record, "e", &detector, &settings, true) == WEFT_OK;
    if (succeeded)
        check_event(&record, &detector);
    track_record_free(&record);
    track_detector_free(&detector);
    return succeeded;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) {
        require(read_everything());
        return 0;
    }
    size_t file = bytes[0] % TRACK_COUNT_OF(files);
    fill(file, bytes + 1, size - 1);
    track_set_error("none");
    require(read_everything() || strstr(weft_error_message(), ".csv:") ||
            strstr(weft_error_message(), "settings.txt:"));
    fill(file, files[file].text, strlen(files[file].text));
    return 0;
}
