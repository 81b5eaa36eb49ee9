#include "busy.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static struct {
    long tid, faults;
    double nanoseconds;
} workers[BUSY_WORKERS];

static double cpu_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static long page_faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

void spin_for(double milliseconds) {
    for (double end = cpu_nanoseconds() + milliseconds * 1e6; cpu_nanoseconds() < end;) {
    }
}

static void touch_pages(size_t count) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *pages =
        mmap(NULL, count * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        abort();
    madvise((void *)pages, count * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < count; i++)
        pages[i * page] = 1;
}

void be_busy(int worker) {
    double start = cpu_nanoseconds();
    long faults = page_faults();
    touch_pages((size_t)BUSY_PAGES << worker);
    spin_for((20 << worker) - (cpu_nanoseconds() - start) / 1e6);
    workers[worker].tid = gettid();
    workers[worker].faults = page_faults() - faults;
    workers[worker].nanoseconds = cpu_nanoseconds() - start;
}

void print_workers(void) {
    for (int i = 0; i < BUSY_WORKERS; i++)
        printf("worker %ld %.0f %ld\n", workers[i].tid, workers[i].nanoseconds, workers[i].faults);
    fflush(stdout);
}

void drop_privileges(void) {
    enum { NOBODY = 65534 };
    if (geteuid() != 0)
        return;
    if (chmod(".", 0777) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0)
        perror("cannot become an ordinary user");
    /* As after an ordinary start. The leak checker needs it. */
    prctl(PR_SET_DUMPABLE, 1);
}
