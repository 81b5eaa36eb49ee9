/* A program that calls its tool as Kokkos's OpenMP back end does: on the launching thread alone. */
#include "busy.h"
#include "kokkos/interface.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void *library;

#define HOOK(type, name) \
    type *name = NULL;   \
    *(void **)&name = dlsym(library, "kokkosp_" #name)

static void run_kernel(const char *name, int threads, void (*work)(int)) {
    HOOK(kokkos_begin, begin_parallel_for);
    HOOK(kokkos_end, end_parallel_for);
    uint64_t id = 0;
    begin_parallel_for(name, KOKKOS_OPENMP << KOKKOS_TYPE_SHIFT | 1, &id);
#pragma omp parallel num_threads(threads)
    work(omp_get_thread_num());
    end_parallel_for(id);
}

static void spin_briefly(int worker) {
    (void)worker;
    spin_for(3);
}

int main(int argc, char **argv) {
    const char *path = getenv("KOKKOS_TOOLS_LIBS");
    library = path ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
    if (!library || argc != 2)
        return 1;
    drop_privileges();
    HOOK(kokkos_init, init_library);
    HOOK(kokkos_notice, finalize_library);
    HOOK(kokkos_push, push_profile_region);
    HOOK(kokkos_notice, pop_profile_region);

    /* One worker is there before the tool. The other starts in the kernel that argv[1] names. */
#pragma omp parallel num_threads(2)
    spin_for(10);
    init_library(0, KOKKOS_INTERFACE_VERSION, 0, NULL);
    run_kernel("first", argv[1][0] == 'f' ? BUSY_WORKERS : 2, spin_briefly);
    push_profile_region("work");
    run_kernel("uneven", BUSY_WORKERS, be_busy);
    pop_profile_region();
    pop_profile_region();
    print_workers();
    finalize_library();
    return 0;
}
