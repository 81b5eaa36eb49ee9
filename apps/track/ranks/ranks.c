#include "ranks.h"

#include "../failure.h"
#include "support/process.h"
#include "track/base/array.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const track_mpi_plugin *plugin;
static track_place place = {.count = 1, .node_count = 1};

/* Each launcher says in a variable of its own how many tasks it has started. Slurm's is last, since others
 * run under it. */
static const char *const count_variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                              "SLURM_STEP_NUM_TASKS"};

/* The variable of the innermost launcher, or NULL if there is none, or if it started only this process. */
static const char *find_launcher(void) {
    const char *alone = getenv("WEFT_TRACK_ALONE");
    if (alone && strcmp(alone, "1") == 0)
        return NULL;
    for (size_t i = 0; i < TRACK_COUNT_OF(count_variables); i++)
        if (getenv(count_variables[i]))
            return strtol(getenv(count_variables[i]), NULL, 10) > 1 ? count_variables[i] : NULL;
    return NULL;
}

static bool refuse_launcher(const char *variable, const char *cause) {
    return TRACK_FAIL("%s says that %s tasks were started, but %s, so each would do all of the work. Use the "
                      "launcher of the MPI "
                      "that weft-track was built with (with Slurm, srun --mpi=pmix), or set "
                      "WEFT_TRACK_ALONE=1 if each task has "
                      "work and a folder of its own",
                      variable, getenv(variable), cause);
}

bool track_ranks_start(void) {
    const char *launcher = find_launcher();
    if (!launcher)
        return true;
    if (strcmp(launcher, "SLURM_STEP_NUM_TASKS") == 0 && !getenv("PMIX_RANK"))
        return refuse_launcher(launcher, "it offers MPI no way to join them");
    char path[PATH_MAX];
    if (!find_plugin("libweft-track-mpi.so", path))
        return TRACK_FAIL("this build has no MPI support; install libopenmpi-dev and build again");
    /* Open MPI's own plug-ins look for its symbols in the global scope. */
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    plugin = library ? dlsym(library, TRACK_MPI_SYMBOL) : NULL;
    if (!plugin)
        return TRACK_FAIL("cannot load MPI support: %s", dlerror());
    place = plugin->start();
    /* Under another MPI's launcher, each task starts as a world of its own. */
    return place.count > 1 || refuse_launcher(launcher, "MPI sees only this one");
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
    snprintf(mine.message, sizeof mine.message, "%s", succeeded ? "" : weft_error_message());
    outcome *all = track_ranks_gather(&mine, sizeof mine);
    int first = 0;
    while (first < place.count && !all[first].failed)
        first++;
    if (!succeeded && (first == place.rank || strcmp(all[first].message, mine.message) != 0))
        track_print_error();
    free(all);
    return first == place.count;
}
