#include "results.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef bool result_filter(const void *context, const char *event_name, track_goal goal,
                           struct timespec changed);

const char *const *track_result_kinds(track_goal goal) {
    static const char *const for_seeds[] = {"spacepoints", "seeds", NULL};
    static const char *const for_tracks[] = {"tracks", "vertices", "assignment", NULL};
    return goal == TRACK_TO_TRACKS ? for_tracks : for_seeds;
}

bool track_is_newer(const char *path, struct timespec time) {
    struct stat status;
    return stat(path, &status) == 0 &&
           (status.st_mtim.tv_sec != time.tv_sec ? status.st_mtim.tv_sec > time.tv_sec
                                                 : status.st_mtim.tv_nsec > time.tv_nsec);
}

static bool is_of_goal(const char *ending, track_goal goal) {
    for (const char *const *kind = track_result_kinds(goal); *kind; kind++)
        if (strncmp(ending, *kind, strlen(*kind)) == 0 && strcmp(ending + strlen(*kind), ".csv") == 0)
            return true;
    return false;
}

static bool find_event_name(const char *file_name, char event_name[NAME_MAX + 1], track_goal *goal) {
    const char *dash = strrchr(file_name, '-');
    if (!dash || file_name[0] == '.')
        return false;
    *goal = is_of_goal(dash + 1, TRACK_TO_TRACKS) ? TRACK_TO_TRACKS : TRACK_TO_SEEDS;
    snprintf(event_name, NAME_MAX + 1, "%.*s", (int)(dash - file_name), file_name);
    return is_of_goal(dash + 1, *goal);
}

static track_result_files find_results(const char *path, result_filter *is_wanted, const void *context) {
    track_result_files found = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return found;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        char event_name[NAME_MAX + 1];
        struct stat status;
        track_goal goal = TRACK_TO_SEEDS;
        if (!find_event_name(entry->d_name, event_name, &goal) ||
            fstatat(dirfd(folder), entry->d_name, &status, 0) != 0 ||
            !is_wanted(context, event_name, goal, status.st_mtim))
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

typedef struct planned_run {
    const track_event_list *events;
    track_goal goal;
} planned_run;

static bool would_stay(const void *context, const char *event_name, track_goal goal,
                       struct timespec changed) {
    (void)changed;
    const planned_run *run = context;
    return goal != run->goal || run->events->count == 0 ||
           !bsearch(event_name, run->events->prefixes, run->events->count, sizeof *run->events->prefixes,
                    compare_name_with_prefix);
}

track_result_files track_results_beside(const char *folder, const track_event_list *events, track_goal goal) {
    return find_results(folder, would_stay, &(planned_run){events, goal});
}

static bool is_older(const void *path, const char *event_name, track_goal goal, struct timespec changed) {
    (void)event_name, (void)goal;
    return track_is_newer(path, changed);
}

track_result_files track_results_older_than(const char *folder, const char *path) {
    return find_results(folder, is_older, path);
}
