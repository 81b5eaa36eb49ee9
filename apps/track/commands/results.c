#include "results.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef bool result_filter(const void *context, const char *event_name, struct timespec changed);

bool track_is_newer(const char *path, struct timespec time) {
    struct stat status;
    return stat(path, &status) == 0 &&
           (status.st_mtim.tv_sec != time.tv_sec ? status.st_mtim.tv_sec > time.tv_sec
                                                 : status.st_mtim.tv_nsec > time.tv_nsec);
}

static bool find_event_name(const char *file_name, char event_name[NAME_MAX + 1]) {
    const char *dash = strrchr(file_name, '-');
    if (!dash || file_name[0] == '.' ||
        (strcmp(dash, "-seeds.csv") != 0 && strcmp(dash, "-spacepoints.csv") != 0))
        return false;
    snprintf(event_name, NAME_MAX + 1, "%.*s", (int)(dash - file_name), file_name);
    return true;
}

static track_result_files find_results(const char *path, result_filter *is_wanted, const void *context) {
    track_result_files found = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return found;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        char event_name[NAME_MAX + 1];
        struct stat status;
        if (!find_event_name(entry->d_name, event_name) ||
            fstatat(dirfd(folder), entry->d_name, &status, 0) != 0 ||
            !is_wanted(context, event_name, status.st_mtim))
            continue;
        if (found.count++ == 0)
            snprintf(found.example, sizeof found.example, "%s", entry->d_name);
    }
    closedir(folder);
    return found;
}

static int compare_name_with_prefix(const void *name, const void *prefix) {
    return strcmp(name, track_event_name(*(char *const *)prefix));
}

static bool is_of_other_event(const void *context, const char *event_name, struct timespec changed) {
    (void)changed;
    const track_event_list *events = context;
    return events->count == 0 || !bsearch(event_name, events->prefixes, events->count,
                                          sizeof *events->prefixes, compare_name_with_prefix);
}

track_result_files track_results_beside(const char *folder, const track_event_list *events) {
    return find_results(folder, is_of_other_event, events);
}

static bool is_older(const void *path, const char *event_name, struct timespec changed) {
    (void)event_name;
    return track_is_newer(path, changed);
}

track_result_files track_results_older_than(const char *folder, const char *path) {
    return find_results(folder, is_older, path);
}
