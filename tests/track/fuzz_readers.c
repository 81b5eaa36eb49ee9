/*
 * A libFuzzer target for every reader. An input's first byte says which file it replaces in a small, valid
 * event. It works in the current folder, and writes that event's own files to corpus/ to start from.
 */
#include "sample.h"

#include "support/file.h"
#include "track/base/array.h"
#include "track/base/error.h"
#include "track/io/record.h"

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
static void check_event(const track_event *event, const track_detector *detector) {
    for (size_t i = 0; i < event->cell_count; i++) {
        uint64_t key = event->cell_keys[i];
        require(i == 0 || key > event->cell_keys[i - 1]);
        require(key >> 32 < detector->module_count && (uint16_t)key <= TRACK_MAX_CHANNEL &&
                (uint16_t)(key >> 16) <= TRACK_MAX_CHANNEL);
        require(event->cell_values[i] > 0 && isfinite(event->cell_values[i]));
    }
    for (size_t i = 0; i < event->hit_count; i++) {
        const track_hit *hit = &event->hits[i];
        require((i == 0 || hit->id > hit[-1].id) && hit->module < detector->module_count &&
                isfinite(hit->x + hit->y + hit->z));
    }
}

static bool read_everything(void) {
    track_settings settings = track_default_settings();
    track_geometry geometry = {0};
    track_record record = {0};
    bool succeeded = track_settings_read(&settings, "settings.txt") &&
                     track_geometry_read(&geometry, "detectors.csv") &&
                     track_record_read(&record, "e", &geometry, &settings, true);
    if (succeeded)
        check_event(&record.event, &geometry.detector);
    track_record_free(&record);
    track_geometry_free(&geometry);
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
    require(read_everything() || strstr(track_error_message(), ".csv:") ||
            strstr(track_error_message(), "settings.txt:"));
    fill(file, files[file].text, strlen(files[file].text));
    return 0;
}
