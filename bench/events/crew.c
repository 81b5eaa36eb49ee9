#include "events.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct member {
    events_crew *crew;
    size_t index;
    pthread_t thread;
} member;

struct events_crew {
    pthread_barrier_t barrier;
    events_crew_function *function; /* NULL to stop */
    void *context;
    size_t size;
    member members[];
};

static void *serve(void *context) {
    const member *self = context;
    events_crew *crew = self->crew;
    for (;;) {
        pthread_barrier_wait(&crew->barrier);
        if (!crew->function)
            return NULL;
        crew->function(crew->context, self->index);
        pthread_barrier_wait(&crew->barrier);
    }
}

events_crew *events_crew_create(size_t size) {
    events_crew *crew = bench_allocate_host(sizeof *crew + size * sizeof(member));
    crew->size = size;
    pthread_barrier_init(&crew->barrier, NULL, (unsigned)size);
    for (size_t i = 1; i < size; i++) {
        crew->members[i] = (member){.crew = crew, .index = i};
        if (pthread_create(&crew->members[i].thread, NULL, serve, &crew->members[i]) != 0)
            bench_fail("cannot start %zu threads", size);
    }
    return crew;
}

void events_crew_run(events_crew *crew, events_crew_function *function, void *context) {
    if (crew->size == 1) {
        function(context, 0);
        return;
    }
    crew->function = function;
    crew->context = context;
    pthread_barrier_wait(&crew->barrier);
    function(context, 0);
    pthread_barrier_wait(&crew->barrier);
}

void events_crew_destroy(events_crew *crew) {
    crew->function = NULL;
    pthread_barrier_wait(&crew->barrier);
    for (size_t i = 1; i < crew->size; i++)
        pthread_join(crew->members[i].thread, NULL);
    pthread_barrier_destroy(&crew->barrier);
    free(crew);
}
