/* weft_subject DEVICE SCENE: a Weft program to profile. */
#include "../count.h"
#include "busy.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <weft/weft.h>

#define OK(call) \
    ((call) == WEFT_OK ? (void)0 : (fprintf(stderr, "%s: %s\n", #call, weft_error_message()), exit(1)))

static weft_device *device;
static weft_queue *queue;
static pthread_barrier_t all_started;

/* No kernel file could read clocks or have such names, so these descriptors are made by hand. */
static void launch_function(const char *name, weft_cpu_entry *entry, uint64_t blocks, uint64_t argument) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static weft_image images[2];
    static weft_kernel_cache cache;
    static weft_kernel kernel;
    pthread_mutex_lock(&lock);
    if (!kernel.name) {
        images[0] = (weft_image){.target = WEFT_IMAGE_SERIAL, .entry = entry};
        images[1] = (weft_image){.target = WEFT_IMAGE_THREADS, .entry = entry};
        kernel = (weft_kernel){.version = WEFT_KERNEL_VERSION,
                               .lanes = 1,
                               .name = name,
                               .file = __FILE__,
                               .argument_bytes = sizeof argument,
                               .images = images,
                               .image_count = 2,
                               .cache = &cache};
    }
    pthread_mutex_unlock(&lock);
    OK(weft_launch(queue, &kernel, weft_blocks(blocks), &argument, sizeof argument));
}

static void uneven_blocks(const void *arguments, const weft_cpu_launch *launch, uint64_t first,
                          uint64_t end) {
    (void)launch;
    for (uint64_t block = first; block < end; block++) {
        pthread_barrier_wait(&all_started);
        be_busy((int)(block + *(const uint64_t *)arguments));
    }
}

static void *call_serially(void *worker) {
    spin_for(5);
    OK(weft_region_push("work"));
    launch_function("uneven", uneven_blocks, 1, *(uint64_t *)worker);
    OK(weft_region_pop());
    spin_for(5);
    return NULL;
}

static void on_threads(void *(*run)(void *)) {
    pthread_t threads[BUSY_WORKERS];
    uint64_t numbers[BUSY_WORKERS] = {0, 1, 2};
    for (int i = 0; i < BUSY_WORKERS; i++)
        if (pthread_create(&threads[i], NULL, run, &numbers[i]) != 0)
            exit(1);
    for (int i = 0; i < BUSY_WORKERS; i++)
        pthread_join(threads[i], NULL);
}

static void uneven(void) {
    if (strcmp(weft_device_name(device), "serial") == 0) {
        on_threads(call_serially);
    } else {
        OK(weft_region_push("work"));
        launch_function("uneven", uneven_blocks, BUSY_WORKERS, 0);
        OK(weft_region_pop());
        OK(weft_queue_wait(queue));
    }
    print_workers();
}

static void *nest_regions(void *worker) {
    (void)worker;
    OK(weft_region_push("outer"));
    pthread_barrier_wait(&all_started);
    spin_for(10);
    OK(weft_region_push("inner"));
    spin_for(20);
    pthread_barrier_wait(&all_started);
    OK(weft_region_pop());
    OK(weft_region_pop());
    return NULL;
}

static void regions(void) {
    on_threads(nest_regions);
    if (weft_region_pop() != WEFT_ERROR_STATE)
        exit(1);
    OK(weft_region_push("left open"));
}

static void *allocate(weft_resource *resource, size_t bytes, const char *label) {
    void *block = NULL;
    OK(weft_resource_allocate(
        queue, resource, bytes,
        &(weft_allocation_options){.size = sizeof(weft_allocation_options), .label = label}, &block));
    return block;
}

static weft_graph *record_launches(void *total, int count) {
    weft_graph *graph = NULL;
    OK(weft_graph_create(device, &(weft_graph_options){sizeof(weft_graph_options), "pair"}, &graph));
    OK(weft_graph_begin(queue, graph));
    for (int i = 0; i < count; i++)
        OK(WEFT_LAUNCH(queue, count_blocks, weft_blocks(1), .total = total));
    OK(weft_graph_end(graph));
    return graph;
}

/* 20 rounds of an upload, a launch and a graph of two, with a buffer that is either kept or wasted. */
static void rounds(bool is_wasteful) {
    weft_resource *pool = weft_default_pool(device, WEFT_MEMORY_DEVICE);
    weft_resource *source = is_wasteful ? weft_driver_resource(device, WEFT_MEMORY_HOST)
                                        : weft_default_pool(device, WEFT_MEMORY_PINNED);
    void *total = allocate(pool, 1000, "total"), *spare = allocate(pool, 500, "spare");
    OK(weft_free(queue, spare));
    weft_graph *graph = record_launches(total, 2);
    for (int round = 0; round < 20; round++) {
        OK(weft_region_push("round"));
        void *zeros = allocate(source, 1000, "zeros");
        memset(zeros, 0, 1000);
        OK(weft_copy(queue, total, zeros, 1000));
        OK(WEFT_LAUNCH(queue, count_blocks, weft_blocks(2), .total = total));
        OK(weft_graph_launch(queue, graph));
        OK(weft_resource_free(queue, source, zeros));
        OK(weft_queue_wait(queue));
        OK(weft_region_pop());
    }
    weft_graph_destroy(graph);
    OK(weft_free(queue, total));
}

static void thrifty(void) {
    rounds(false);
}

static void wasteful(void) {
    rounds(true);
}

static void meet(const void *arguments, const weft_cpu_launch *launch, uint64_t first, uint64_t end) {
    (void)arguments, (void)launch;
    for (uint64_t block = first; block < end; block++)
        pthread_barrier_wait(&all_started);
}

/* A thread allocates when it first takes part in a kernel, which on a busy machine may be at any time. */
static void draw_in_every_worker(void) {
    weft_device_info info = {.size = sizeof info};
    OK(weft_device_describe(device, &info));
    pthread_barrier_destroy(&all_started);
    pthread_barrier_init(&all_started, NULL, info.compute_units);
    launch_function("meet", meet, info.compute_units, 0);
    OK(weft_queue_wait(queue));
}

static void many(void) {
    if (strcmp(weft_device_name(device), "threads") == 0)
        draw_in_every_worker();
    void *total = allocate(weft_default_pool(device, WEFT_MEMORY_DEVICE), 4, NULL);
    OK(weft_fill(queue, total, 0, 4));
    weft_graph *graph = record_launches(total, 10);
    struct mallinfo2 heap = {0};
    for (int round = 0; round < 1000; round++) {
        heap = round == 200 ? mallinfo2() : heap;
        OK(weft_graph_launch(queue, graph));
        OK(weft_queue_wait(queue));
    }
    printf("growth %lld\n", (long long)mallinfo2().uordblks - (long long)heap.uordblks);
    weft_graph_destroy(graph);
    OK(weft_free(queue, total));
}

static void do_nothing(const void *arguments, const weft_cpu_launch *launch, uint64_t first, uint64_t end) {
    (void)arguments, (void)launch, (void)first, (void)end;
}

static void awkward(void) {
    weft_queue_destroy(queue);
    OK(weft_queue_create(
        device, &(weft_queue_options){.size = sizeof(weft_queue_options), .label = AWKWARD_NAME}, &queue));
    OK(weft_region_push(AWKWARD_NAME));
    launch_function(AWKWARD_NAME, do_nothing, 1, 0);
    OK(weft_free(queue, allocate(weft_default_pool(device, WEFT_MEMORY_HOST), 1, AWKWARD_NAME)));
}

static void forks(void) {
    launch_function("once", do_nothing, 1, 0);
    pid_t child = fork();
    if (child == 0) {
        launch_function("once", do_nothing, 1, 0);
        exit(0);
    }
    waitpid(child, NULL, 0);
}

static void *use_new_queues(void *stop) {
    while (!*(atomic_bool *)stop) {
        weft_queue *own = NULL;
        uint32_t total = 0;
        OK(weft_queue_create(device, NULL, &own));
        OK(WEFT_LAUNCH(own, count_blocks, weft_blocks(1), .total = (void *)&total));
        OK(weft_queue_wait(own));
        weft_queue_destroy(own);
    }
    return NULL;
}

/* The children open the device anew, while a thread of the parent is in and out of every lock. */
static void forks_while_busy(void) {
    atomic_bool stop = false;
    pthread_t thread;
    if (pthread_create(&thread, NULL, use_new_queues, &stop) != 0)
        exit(1);
    for (int i = 0, status = 0; i < 100; i++) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(20);
            OK(weft_device_open("threads", &device));
            OK(weft_queue_create(device, NULL, &queue));
            launch_function("child", do_nothing, 1, 0);
            _exit(weft_queue_wait(queue) != WEFT_OK);
        }
        if (waitpid(child, &status, 0) < 0 || status != 0)
            exit(1);
    }
    stop = true;
    pthread_join(thread, NULL);
}

static void leaves_main(void) {
    launch_function("once", do_nothing, 1, 0);
    alarm(20);
    pthread_exit(NULL);
}

static void exit_now(int number) {
    (void)number;
    exit(0); /* NOLINT(bugprone-signal-handler,cert-sig30-c): programs do */
}

static void exits_in_handler(void) {
    uint32_t total = 0;
    launch_function("once", do_nothing, 1, 0);
    signal(SIGALRM, exit_now);
    ualarm(20000, 0);
    for (;;)
        OK(WEFT_LAUNCH(queue, count_blocks, weft_blocks(1), .total = (void *)&total));
}

/* Every worker has its counters open, and the program can still open most of the files that its limit allows.
 */
static void opens_files(void) {
    draw_in_every_worker();
    int count = 0;
    while (open("/dev/null", O_RDONLY) >= 0)
        count++;
    printf("opened %d\n", count);
    for (int descriptor = STDERR_FILENO + 1; descriptor < 16; descriptor++)
        close(descriptor);
}

static void interrupted(void) {
    launch_function("once", do_nothing, 1, 0);
    kill(getppid(), SIGTERM);
    /* In short naps, because TSan holds a signal back during a call. */
    for (int nap = 0; nap < 6000; nap++)
        usleep(10000);
}

static void *launch_in_regions(void *worker) {
    (void)worker;
    for (int i = 0; i < 10; i++) {
        OK(weft_region_push("region"));
        launch_function("crowd", do_nothing, 2, 0);
        OK(weft_region_pop());
    }
    return NULL;
}

static void crowd(void) {
    on_threads(launch_in_regions);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenes[] = {{"uneven", uneven},
                  {"regions", regions},
                  {"thrifty", thrifty},
                  {"wasteful", wasteful},
                  {"many", many},
                  {"awkward", awkward},
                  {"forks", forks},
                  {"interrupted", interrupted},
                  {"crowd", crowd},
                  {"forks_while_busy", forks_while_busy},
                  {"leaves_main", leaves_main},
                  {"exits_in_handler", exits_in_handler},
                  {"opens_files", opens_files}};
    if (argc > 3) {
        /* The build folder may be closed to the ordinary user. */
        dlopen(argv[3], RTLD_NOW);
        drop_privileges();
    }
    pthread_barrier_init(&all_started, NULL, BUSY_WORKERS);
    OK(weft_device_open(argv[1], &device));
    OK(weft_queue_create(
        device,
        &(weft_queue_options){.size = sizeof(weft_queue_options), .label = "main", .wait = WEFT_WAIT_SLEEP},
        &queue));
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[2], scenes[i].name) == 0)
            scenes[i].run();
    weft_queue_destroy(queue);
    weft_device_close(device);
    return 0;
}
