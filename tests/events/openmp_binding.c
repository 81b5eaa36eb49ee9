/* With OMP_PROC_BIND, OpenMP pins the main thread to one CPU before the program starts. */
#include "events/helpers.h"

#include <omp.h>
#include <sched.h>

static void count_own_cpus(const void *arguments, const weft_cpu_launch *launch, uint64_t first,
                           uint64_t end) {
    (void)launch;
    cpu_set_t cpus;
    if (first < end && sched_getaffinity(0, sizeof cpus, &cpus) == 0)
        **(int *const *)arguments = CPU_COUNT(&cpus);
}

TEST(workers_are_not_confined_to_the_cpu_of_the_main_thread) {
    int cpu_count = 0, worker_cpu_count = 0;
    for (int place = 0; place < omp_get_num_places(); place++)
        cpu_count += omp_get_place_num_procs(place);
    if (cpu_count < 2)
        skip_test("the process has only one CPU");
    static plain_kernel kernel;
    launch_plain(test_queue, &kernel, count_own_cpus, 1, &worker_cpu_count);
    /* A wait would run the kernel on this thread. */
    while (!is_idle(test_queue))
        sleep_milliseconds(1);
    assert_int_equal(worker_cpu_count, cpu_count);
}

TEST_MAIN(cmocka_unit_test(workers_are_not_confined_to_the_cpu_of_the_main_thread))
