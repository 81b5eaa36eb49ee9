/**
 * Regions, and hooks for tools such as profilers.
 *
 * A tool is registered by the program, or is a library named in $WEFT_TOOLS that defines weft_tool_start.
 * Hooks are called from many threads at once, and never make Weft wait for a device. What they are given is
 * borrowed for the call. They must not call Weft, except through weft_tool_host.
 */
#ifndef WEFT_TOOL_H
#define WEFT_TOOL_H

#include "device.h"

typedef struct weft_queue weft_queue;

/** Opens a named region on the calling thread. Regions nest, and each thread has its own. */
WEFT_API weft_status weft_region_push(const char *name);

/** Closes the calling thread's innermost region. Fails with WEFT_ERROR_STATE if it has none. */
WEFT_API weft_status weft_region_pop(void);

/** Changes when a hook changes its meaning. New hooks and fields come at the ends of the structs instead. */
enum { WEFT_TOOL_VERSION = 1, WEFT_MAX_TOOLS = 15 };

typedef enum weft_activity_kind {
    WEFT_ACTIVITY_KERNEL = 1,
    WEFT_ACTIVITY_COPY,
    WEFT_ACTIVITY_FILL,
    WEFT_ACTIVITY_GRAPH, /**< a launch; its kernels, copies and fills come between its `begin` and `end` */
    WEFT_ACTIVITY_WAIT,  /**< by the host, for a queue or an event */
} weft_activity_kind;

typedef struct weft_activity {
    size_t size;
    uint64_t id;      /**< rising from 1, over the whole process */
    uint32_t kind;    /**< a weft_activity_kind */
    const char *name; /**< a kernel's; "copy" or "fill"; the label of a graph, or of what is waited for */
    const char *device;
    bool is_on_gpu;

    weft_queue *queue; /**< NULL in a wait for an event, and in `timed` */
    uint64_t queue_number;
    const char *queue_label; /**< "" in a wait for an event */
    const char *graph;       /**< the label of the graph that this is a node of, or NULL */

    uint64_t count; /**< the blocks of a kernel, the bytes of a copy or a fill, the nodes of a graph */
    const void *target, *source;
    uint32_t target_kind, source_kind; /**< as weft_device_locate finds them */
} weft_activity;

/** What one thread runs of a kernel. A thread has at most one share of a launch. */
typedef struct weft_share {
    size_t size;
    uint64_t id; /**< of the launch's activity */
    const char *name, *device;
} weft_share;

/** A block of one resource. A request that passes through a stack of them is reported for each. */
typedef struct weft_allocation {
    size_t size;
    const void *pointer;
    uint64_t bytes;
    uint32_t kind; /**< a weft_memory_kind */
    const char *label, *resource, *device;
    bool is_on_gpu;
    bool is_from_driver;
    bool is_for_resource;   /**< asked for by a resource that is stacked on this one */
    uint64_t last_activity; /**< the id of the latest one, or 0 */
} weft_allocation;

/** Every hook is optional. */
typedef struct weft_tool {
    size_t size;
    uint32_t version; /**< WEFT_TOOL_VERSION */
    void *context;

    /** On each thread that runs kernels: before its first share that this tool sees, and when it exits. */
    void (*thread_start)(void *context);
    void (*thread_stop)(void *context);

    /** On the thread that runs the share, on "serial" and "threads". Both come before the launch is done. */
    void (*share_begin)(void *context, const weft_share *share);
    void (*share_end)(void *context, const weft_share *share);

    /**
     * On the calling thread, around queuing or waiting. `begin` returns 0, or a token to have the activity
     * timed. A graph's token holds for all its nodes, whatever `begin` returns for them, and they are then
     * queued one by one. Timing costs two event records.
     */
    uint64_t (*begin)(void *context, const weft_activity *activity);
    void (*end)(void *context, const weft_activity *activity, weft_status status);

    /**
     * When a kernel, copy or fill ran on its device, in nanoseconds of CLOCK_MONOTONIC. On any thread: at the
     * latest when its queue is waited for or destroyed. A GPU's durations are its own, and its starts
     * estimates.
     */
    void (*timed)(void *context, const weft_activity *activity, uint64_t token, uint64_t start,
                  uint64_t stop);

    /** A block is reported freed before it can be allocated again. */
    void (*allocated)(void *context, const weft_allocation *allocation);
    void (*freed)(void *context, const weft_allocation *allocation);

    /** On the region's thread, and always in pairs, unless the thread or the process ends first. */
    void (*region_push)(void *context, const char *name);
    void (*region_pop)(void *context);

    /** The program misused this interface, such as by one pop too many. */
    void (*mistake)(void *context, const char *message);

    /** At exit. Threads that are still running get no `thread_stop`, and may still be inside other hooks. */
    void (*finish)(void *context);
} weft_tool;

/** What Weft offers a tool, which so need not link to it. It lasts as long as the process. */
typedef struct weft_tool_host {
    size_t size;
    uint32_t version;
    /** Waits for an activity's queue, from `begin` or `end`. Tools do not hear of this wait. */
    weft_status (*fence)(weft_queue *queue);
    /** Says, from weft_tool_start, why it is about to return NULL. That becomes the error's message. */
    void (*explain)(const char *reason);
} weft_tool_host;

/** For a library to define. It is called once, and returns a tool, which is copied, or NULL if it cannot run.
 */
WEFT_API const weft_tool *weft_tool_start(const weft_tool_host *host);

/** Adds a copy of `tool` for the rest of the process. `number` may be NULL. Thread-safe. */
WEFT_API weft_status weft_tool_register(const weft_tool *tool, uint32_t *number);

/** Loads a library as $WEFT_TOOLS would. One that is loaded already gives its number again. Thread-safe. */
WEFT_API weft_status weft_tool_load(const char *path, uint32_t *number);

/** Stops or resumes a tool's hooks. What it has seen begin, it still sees end. Thread-safe. */
WEFT_API weft_status weft_tool_set_paused(uint32_t number, bool is_paused);

#endif
