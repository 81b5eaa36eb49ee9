/* The named regions that each thread has open. */
#include "core/error.h"
#include "core/tool/tool.h"

/* Regions that lie deeper are counted, but tools do not hear of them. */
enum { MAX_REPORTED_DEPTH = 128 };

static _Thread_local size_t region_depth;
static _Thread_local weft_tool_set region_tools[MAX_REPORTED_DEPTH];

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
