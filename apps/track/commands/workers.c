#include "workers.h"

#include "../failure.h"
#include "track/base/array.h"

#include <pthread.h>

#include <stdlib.h>
#include <string.h>

typedef struct team {
    void (*work)(void *context, size_t index);
    void *context;
    pthread_mutex_t gate;
    int start_error;
} team;

typedef struct worker {
    team *team;
    size_t index;
    pthread_t thread;
} worker;

static void *run_worker(void *argument) {
    const worker *worker = argument;
    team *team = worker->team;
    pthread_mutex_lock(&team->gate);
    pthread_mutex_unlock(&team->gate);
    if (!team->start_error)
        team->work(team->context, worker->index);
    return NULL;
}

bool track_run_workers(size_t count, void (*work)(void *context, size_t index), void *context) {
    return track_supervise_workers(count, work, NULL, context);
}

bool track_supervise_workers(size_t count, void (*work)(void *context, size_t index),
                             void (*supervise)(void *context), void *context) {
    team team = {.work = work, .context = context, .gate = PTHREAD_MUTEX_INITIALIZER};
    worker *workers = track_allocate(count, sizeof *workers);
    if (!workers)
        return false;
    size_t started = 0;
    pthread_mutex_lock(&team.gate);
    while (started < count && !team.start_error) {
        workers[started] = (worker){.team = &team, .index = started};
        team.start_error = pthread_create(&workers[started].thread, NULL, run_worker, &workers[started]);
        started += !team.start_error;
    }
    pthread_mutex_unlock(&team.gate);
    if (supervise && !team.start_error)
        supervise(context);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i].thread, NULL);
    free(workers);
    return !team.start_error || TRACK_FAIL("cannot start %zu threads: %s", count, strerror(team.start_error));
}
