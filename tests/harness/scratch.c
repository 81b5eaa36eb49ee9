#include "harness/scratch.h"

#include "support/file.h"
#include "support/process.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch_folder[PATH_MAX], first_folder[PATH_MAX];
static char *latest_text;

static const char *keep_as_latest(char *text) {
    free(latest_text);
    latest_text = text;
    return text;
}

int scratch_enter(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(scratch_folder, sizeof scratch_folder, "%s/weft-test-XXXXXX", parent ? parent : "/tmp");
    return getcwd(first_folder, sizeof first_folder) && mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

int scratch_leave(void **state) {
    (void)state;
    keep_as_latest(NULL);
    return chdir(first_folder) == 0 && remove_folder(scratch_folder) ? 0 : -1;
}

void scratch_write(const char *path, const char *text) {
    assert_true(write_whole_file(path, text, strlen(text)));
}

const char *scratch_read(const char *path) {
    if (!keep_as_latest(read_whole_file(path, NULL)))
        fail_msg("cannot read %s", path);
    return latest_text;
}

size_t scratch_count(const char *folder) {
    DIR *entries = opendir(folder);
    assert_non_null(entries);
    size_t count = 0;
    while (readdir(entries))
        count++;
    closedir(entries);
    return count - 2;
}

const char *scratch_run_words(int status, const char *const *words) {
    char *output = NULL;
    int actual = process_capture(words, NULL, true, &output);
    keep_as_latest(output);
    if (actual != status) {
        fputs(output ? output : "", stderr);
        fail_msg("%s exited with %d, not %d", words[0], actual, status);
    }
    return output;
}
