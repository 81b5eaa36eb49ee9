/* What tools hear about each thread: its start and stop, and its shares of kernels. */
#include "core/tool/tool.h"

static _Thread_local weft_tool_set started_tools;

static pthread_key_t exit_key;
static _Atomic bool has_exit_key;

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

/* A plug-in that holds the static library may be unloaded before the threads that it ran on end. */
__attribute__((destructor)) static void delete_exit_key(void) {
    if (has_exit_key)
        pthread_key_delete(exit_key);
    has_exit_key = false;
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
