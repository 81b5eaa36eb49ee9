/** What the MPI plug-in offers. It is loaded only under mpirun, so the program itself needs no MPI. */
#ifndef TRACK_PLUGIN_H
#define TRACK_PLUGIN_H

#include <stddef.h>

typedef struct track_place {
    int rank, count;
    int node_rank, node_count; /* among the ranks on this machine */
} track_place;

/** A failure inside MPI ends every rank, which is MPI's default. */
typedef struct track_mpi_plugin {
    track_place (*start)(void);
    void (*gather)(void *all, const void *mine, size_t bytes);
    void (*stop)(void);
} track_mpi_plugin;

#define TRACK_MPI_SYMBOL "track_mpi_plugin_1"

#endif
