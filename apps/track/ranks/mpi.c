#include "plugin.h"

#include <mpi.h>
#include <time.h>

static track_place start(void) {
    track_place place = {0};
    int provided = 0;
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place.count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, place.rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place.node_rank);
    MPI_Comm_size(node, &place.node_count);
    MPI_Comm_free(&node);
    return place;
}

/* A blocking call would spin, and take a core from the ranks that are still at work. */
static void gather(void *all, const void *mine, size_t bytes) {
    MPI_Request request = MPI_REQUEST_NULL;
    int is_done = 0;
    MPI_Iallgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, MPI_COMM_WORLD, &request);
    while (MPI_Test(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

static void stop(void) {
    MPI_Finalize();
}

__attribute__((visibility("default"))) const track_mpi_plugin track_mpi_plugin_1 = {start, gather, stop};
