#include "ranks.h"

#include "support/process.h"
#include "track/base/array.h"
#include "track/base/error.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const track_mpi_plugin *plugin;
static track_place place = {.count = 1, .node_count = 1};

/* Each launcher has its own variable. Slurm's counts only where it offers MPI a way to start. */
static bool is_one_of_several(void) {
    const char *count = getenv("OMPI_COMM_WORLD_SIZE");
    if (!count)
        count = getenv("PMI_SIZE");
    if (!count && getenv("PMIX_RANK"))
        count = getenv("SLURM_STEP_NUM_TASKS");
    return count && strcmp(count, "1") != 0;
}

bool track_ranks_start(void) {
    if (!is_one_of_several())
        return true;
    char path[PATH_MAX];
    if (!find_plugin("libweft-track-mpi.so", path))
        return TRACK_FAIL("this build has no MPI support; install libopenmpi-dev and build again");
    /* Open MPI's own plug-ins look for its symbols in the global scope. */
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    plugin = library ? dlsym(library, TRACK_MPI_SYMBOL) : NULL;
    if (!plugin)
        return TRACK_FAIL("cannot load MPI support: %s", dlerror());
    place = plugin->start();
    return true;
}

void track_ranks_stop(void) {
    if (plugin)
        plugin->stop();
}

track_place track_ranks_place(void) {
    return place;
}

void *track_ranks_gather(const void *mine, size_t bytes) {
    void *all = track_allocate((size_t)place.count, bytes);
    if (!all) {
        /* The launcher ends the others when one rank leaves early. */
        track_print_error();
        _Exit(EXIT_FAILURE);
    }
    if (plugin)
        plugin->gather(all, mine, bytes);
    else
        memcpy(all, mine, bytes);
    return all;
}

typedef struct outcome {
    bool failed;
    char message[TRACK_MESSAGE_BYTES];
} outcome;

bool track_ranks_agree(bool succeeded) {
    outcome mine = {.failed = !succeeded};
    snprintf(mine.message, sizeof mine.message, "%s", succeeded ? "" : track_error_message());
    outcome *all = track_ranks_gather(&mine, sizeof mine);
    int first = 0;
    while (first < place.count && !all[first].failed)
        first++;
    if (!succeeded && (first == place.rank || strcmp(all[first].message, mine.message) != 0))
        track_print_error();
    free(all);
    return first == place.count;
}
