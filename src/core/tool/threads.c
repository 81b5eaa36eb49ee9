/* What tools hear about each thread: its start and stop, its shares of kernels, and its regions. */
#include "core/error.h"
#include "core/tool/tool.h"

/* Regions that lie deeper are counted, but tools do not hear of them. */
enum { MAX_REPORTED_DEPTH = 128 };

static _Thread_local weft_tool_set started_tools;
static _Thread_local size_t region_depth;
static _Thread_local weft_tool_set region_tools[MAX_REPORTED_DEPTH];

static pthread_key_t exit_key;
static bool has_exit_key;

void weft_tools_stop_thread(void) {
    WEFT_TELL_TOOLS(started_tools, thread_stop, tool->context)
    started_tools = 0;
}

static void on_thread_exit(void *value) {
    (void)value;
    weft_tools_stop_thread();
}

static void create_exit_key(void) {
    has_exit_key = pthread_key_create(&exit_key, on_thread_exit) == 0;
}

static void start_thread(weft_tool_set tools) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    if (has_exit_key)
        pthread_setspecific(exit_key, &exit_key);
    started_tools |= tools;
    WEFT_TELL_TOOLS(tools, thread_start, tool->context)
}

static weft_tool_set tools_of(const weft_launch_command *launch) {
    return (weft_tool_set)(launch->tool_id >> WEFT_ACTIVITY_ID_BITS);
}

static weft_share share_of(const weft_launch_command *launch) {
    uint64_t id = launch->tool_id & ((UINT64_C(1) << WEFT_ACTIVITY_ID_BITS) - 1);
    return (weft_share){sizeof(weft_share), id, launch->program->kernel->name, launch->program->device_name};
}

void weft_share_begin(const weft_launch_command *launch) {
    weft_share share = share_of(launch);
    if (tools_of(launch) & ~started_tools)
        start_thread(tools_of(launch) & ~started_tools);
    WEFT_TELL_TOOLS(tools_of(launch), share_begin, tool->context, &share)
}

void weft_share_end(const weft_launch_command *launch) {
    weft_share share = share_of(launch);
    WEFT_TELL_TOOLS(tools_of(launch), share_end, tool->context, &share)
}

weft_status weft_region_push(const char *name) {
    WEFT_REQUIRE(name);
    if (!atomic_load_explicit(&weft_tools_are_loaded, memory_order_acquire))
        WEFT_TRY(weft_tools_load_from_environment());
    if (region_depth < MAX_REPORTED_DEPTH) {
        region_tools[region_depth] = weft_tools_now();
        WEFT_TELL_TOOLS(region_tools[region_depth], region_push, tool->context, name)
    }
    region_depth++;
    return WEFT_OK;
}

weft_status weft_region_pop(void) {
    static const char mistake[] = "a region was popped, but this thread has none open";
    if (region_depth == 0) {
        (void)weft_tools_load_from_environment();
        WEFT_TELL_TOOLS(weft_tools_now(), mistake, tool->context, mistake)
        return weft_fail(WEFT_ERROR_STATE, "%s", mistake);
    }
    if (--region_depth < MAX_REPORTED_DEPTH)
        WEFT_TELL_TOOLS(region_tools[region_depth], region_pop, tool->context)
    return WEFT_OK;
}
