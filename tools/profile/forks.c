#include "forks.h"

#include "site.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define ADVICE "put %%p in the name of a report, and let them end by exit()"

static struct shared_counts {
    _Atomic uint64_t missing_launches;
    atomic_bool is_noted;
} * shared;
static bool is_child;
static _Atomic uint64_t own_launches;

void forks_prepare(void) {
    void *memory = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    shared = memory == MAP_FAILED ? NULL : memory;
}

void forks_enter_child(void) {
    is_child = true;
    own_launches = 0;
}

bool forks_is_child(void) {
    return is_child;
}

void forks_count_launch(void) {
    if (!is_child)
        return;
    own_launches++;
    if (shared)
        shared->missing_launches++;
}

bool forks_has_launched(void) {
    return own_launches > 0;
}

void forks_forget_own_launches(void) {
    const uint64_t count = atomic_exchange(&own_launches, 0);
    if (shared)
        shared->missing_launches -= count;
}

void forks_note_missing(void) {
    if (!shared)
        return;
    shared->is_noted = true;
    const uint64_t count = shared->missing_launches;
    if (count > 0)
        site_note("forked processes launched %" PRIu64 " kernels that are in no profile: " ADVICE, count);
}

void forks_warn_if_unnoted(void) {
    if (!shared || shared->is_noted)
        dprintf(STDERR_FILENO,
                "weft profile: the forked process %ld launched %" PRIu64
                " kernels that are in no profile: " ADVICE "\n",
                (long)getpid(), (uint64_t)own_launches);
}
