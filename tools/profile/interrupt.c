#include "interrupt.h"

#include "threads.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static void (*finish_first)(void);
static sem_t is_ready, is_interrupted;
static atomic_int received;
static pid_t owner;

static void end_process(int number) {
    signal(number, SIG_DFL);
    kill(getpid(), number);
}

/* A report needs locks and memory, which a handler cannot have. A forked child has no thread to ask. */
static void on_signal(int number) {
    int saved = errno;
    received = number;
    if (getpid() == owner)
        sem_post(&is_interrupted);
    else
        end_process(number);
    errno = saved;
}

static void *await_signal(void *unused) {
    pthread_setname_np(pthread_self(), "weft profile");
    thread_record *self = thread_own();
    if (self) {
        pthread_mutex_lock(&self->lock);
        self->is_the_profilers = true;
        pthread_mutex_unlock(&self->lock);
    }
    sem_post(&is_ready);
    while (sem_wait(&is_interrupted) != 0) {
    }
    site_note("the run was cut short by signal %d", (int)received);
    finish_first();
    end_process(received);
    return unused;
}

static bool start_thread(void) {
    sigset_t all, previous;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool has_started = pthread_create(&thread, NULL, await_signal, NULL) == 0;
    if (has_started) {
        pthread_detach(thread);
        sem_wait(&is_ready);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return has_started;
}

void finish_when_interrupted(void (*finish)(void)) {
    static const int signals[] = {SIGINT, SIGTERM};
    finish_first = finish;
    owner = getpid();
    sem_init(&is_ready, 0, 0);
    sem_init(&is_interrupted, 0, 0);
    if (!start_thread())
        return;
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction current;
        if (sigaction(signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
}
