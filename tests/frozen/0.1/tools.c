#include "kernels.h"
#include "program.h"

static int regions, launches;

static void count_region(void *context, const char *name) {
    (void)context;
    regions += strcmp(name, "region") == 0;
}

static uint64_t count_launch(void *context, const weft_activity *activity) {
    (void)context;
    launches += activity->kind == WEFT_ACTIVITY_KERNEL && strcmp(activity->name, "add") == 0;
    return 0;
}

const weft_tool *weft_tool_start(const weft_tool_host *host) {
    static const weft_tool tool = {.size = sizeof tool,
                                   .version = WEFT_TOOL_VERSION,
                                   .begin = count_launch,
                                   .region_push = count_region};
    (void)host;
    return &tool;
}

static void launch_in_a_region(uint32_t *total) {
    OK(weft_region_push("region"));
    OK(WEFT_LAUNCH(queue, add, weft_blocks(1), .total = total, .amount = 1));
    OK(weft_queue_wait(queue));
    OK(weft_region_pop());
}

static void run(void) {
    uint32_t *total = allocate_pinned(sizeof *total), number = 0;
    EXPECT(weft_tool_load("./no-such-tool.so", NULL) != WEFT_OK);
    OK(weft_tool_register(weft_tool_start(NULL), &number));
    launch_in_a_region(total);
    OK(weft_tool_set_paused(number, true));
    launch_in_a_region(total);
    EXPECT(*total == 2 && launches == 1 && regions == 1);
    OK(weft_free(queue, total));
}
