#include "support.h"

#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *track_program(void) {
    static char path[PATH_MAX];
    assert_true(find_beside_program("../weft-track", path));
    return path;
}

void simulate_small_events(const char *folder, const char *count) {
    run_track(0, "simulate", "--out", folder, "--events", count, "--pileup", "2");
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

void assert_same_folders(const char *first, const char *second) {
    assert_true(scratch_count(first) > 1);
    scratch_run(0, "diff", "--recursive", "--brief", first, second);
}

double number_after(const char *text, const char *label) {
    assert_contains(text, label);
    const char *begin = strstr(text, label) + strlen(label);
    char *end = NULL;
    double number = strtod(begin, &end);
    assert_true(end > begin);
    return number;
}

size_t count_occurrences(const char *text, const char *words) {
    size_t count = 0;
    for (text = strstr(text, words); text; text = strstr(text + 1, words))
        count++;
    return count;
}
