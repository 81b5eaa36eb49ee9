#include "cases.h"

#include "kernels.h"

struct case_setting {
    weft_device *device;
    weft_queue *queue, *other, *unordered;
    weft_graph *graph;
    weft_table *table;
    produce_arguments arguments;
    bool has_freed;
};

static weft_status launch(case_setting *setting, weft_queue *queue, const weft_kernel *kernel) {
    return weft_launch(queue, kernel, weft_blocks(BLOCKS), &setting->arguments, sizeof setting->arguments);
}

static weft_status alone(case_setting *setting, const weft_kernel *kernel) {
    return launch(setting, setting->queue, kernel);
}

static weft_status on_two_queues(case_setting *setting, const weft_kernel *kernel) {
    WEFT_TRY(launch(setting, setting->other, &produce_kernel));
    if (!setting->arguments.planted)
        WEFT_TRY(weft_queue_follow(setting->queue, setting->other));
    return launch(setting, setting->queue, kernel);
}

/* The producer happens to run while the host waits for the other queue, which orders nothing. */
static weft_status after_the_wrong_wait(case_setting *setting, const weft_kernel *kernel) {
    WEFT_TRY(weft_fill(setting->queue, setting->arguments.flags, 0, sizeof(uint32_t)));
    WEFT_TRY(launch(setting, setting->other, &produce_kernel));
    WEFT_TRY(weft_queue_wait(setting->arguments.planted ? setting->queue : setting->other));
    return launch(setting, setting->queue, kernel);
}

/* With some number of commands between them, the two land on the same one of the queues underneath. */
static weft_status on_unordered_queue(case_setting *setting, const weft_kernel *kernel, int between) {
    WEFT_TRY(launch(setting, setting->unordered, &produce_kernel));
    for (int i = 0; i < between; i++)
        WEFT_TRY(weft_fill(setting->unordered, setting->arguments.flags + i, 0, sizeof(uint32_t)));
    if (!setting->arguments.planted)
        WEFT_TRY(weft_queue_barrier(setting->unordered, NULL, 0, NULL));
    return launch(setting, setting->unordered, kernel);
}

static weft_status unordered(case_setting *setting, const weft_kernel *kernel) {
    return on_unordered_queue(setting, kernel, 0);
}

static weft_status unordered_apart(case_setting *setting, const weft_kernel *kernel) {
    return on_unordered_queue(setting, kernel, 3);
}

static weft_status in_graph_branches(case_setting *setting, const weft_kernel *kernel) {
    WEFT_TRY(weft_graph_begin(setting->queue, setting->graph));
    WEFT_TRY(weft_fill(setting->queue, setting->arguments.flags, 0, sizeof(uint32_t)));
    WEFT_TRY(weft_queue_follow(setting->other, setting->queue));
    WEFT_TRY(on_two_queues(setting, kernel));
    WEFT_TRY(weft_queue_follow(setting->queue, setting->other));
    WEFT_TRY(weft_graph_end(setting->graph));
    WEFT_TRY(weft_graph_launch(setting->queue, setting->graph));
    return weft_graph_launch(setting->queue, setting->graph);
}

static weft_status beside_a_fill(case_setting *setting, const weft_kernel *kernel) {
    WEFT_TRY(launch(setting, setting->queue, &produce_kernel));
    WEFT_TRY(weft_queue_follow(setting->other, setting->queue));
    WEFT_TRY(launch(setting, setting->queue, kernel));
    if (!setting->arguments.planted)
        WEFT_TRY(weft_queue_follow(setting->other, setting->queue));
    return weft_fill(setting->other, setting->arguments.fresh, 1, WORDS * sizeof(int32_t));
}

/* The device runs the later launch first, which here is the publisher. */
static weft_status beside_publisher(case_setting *setting, const weft_kernel *kernel) {
    WEFT_TRY(launch(setting, setting->queue, kernel));
    return launch(setting, setting->other, &publish_kernel);
}

static weft_status after_free(case_setting *setting, const weft_kernel *kernel) {
    if (!setting->arguments.planted)
        WEFT_TRY(launch(setting, setting->queue, kernel));
    WEFT_TRY(weft_free(setting->queue, setting->arguments.fresh));
    setting->has_freed = true;
    return setting->arguments.planted ? launch(setting, setting->queue, kernel) : WEFT_OK;
}

static weft_status give_rows(case_setting *setting, int32_t rows) {
    produce_arguments arguments = setting->arguments;
    arguments.planted = rows;
    return weft_launch(setting->queue, &fill_rows_kernel, weft_blocks(BLOCKS), &arguments, sizeof arguments);
}

static weft_status on_short_table(case_setting *setting, const weft_kernel *kernel) {
    WEFT_TRY(give_rows(setting, ROWS / 2));
    return alone(setting, kernel);
}

static weft_status on_refilled_table(case_setting *setting, const weft_kernel *kernel) {
    WEFT_TRY(give_rows(setting, ROWS));
    WEFT_TRY(weft_table_clear(setting->queue, setting->table));
    return on_short_table(setting, kernel);
}

/* A table in ordinary host memory goes to the device as one copy of its whole allocation. */
static weft_status on_uploaded_table(case_setting *setting, const weft_kernel *kernel) {
    const weft_table_options options = {.size = sizeof options, .memory = WEFT_MEMORY_HOST, .capacity = ROWS};
    weft_table *on_host = NULL;
    weft_status status = weft_table_create(setting->queue, &hits_schema, &options, &on_host);
    for (int row = 0; status == WEFT_OK && row < ROWS / 2; row++)
        status = hits_append(on_host, &(hits_row){.charge = 1});
    if (status == WEFT_OK)
        status = weft_table_copy(setting->queue, setting->table, on_host);
    weft_table_destroy(setting->queue, on_host);
    return status == WEFT_OK ? alone(setting, kernel) : status;
}

static weft_status in_tuned_chain(case_setting *setting, const weft_kernel *kernel) {
    WEFT_TRY(alone(setting, &write_tuned_parts_kernel));
    WEFT_TRY(alone(setting, kernel));
    return alone(setting, &read_tuned_sums_kernel);
}

#define ALONE(kernel) #kernel, alone, &kernel##_kernel
#define WITH(run, kernel) #run, run, &kernel##_kernel
#define OVERLAP                                                           \
    {"of argument 'fresh'", "the two may overlap", "kernel 'produce'"}, { \
        "produce", "consume"                                              \
    }
#define HANDOVER(scope) \
    { "of argument 'words'", "must acquire and its partner must release", scope " scope" }

const mistake_case mistake_cases[] = {
    {ALONE(missing_barrier), {"data race", "block-shared memory", "no barrier"}, {"stage", "reverse"}},
    {ALONE(missing_second_barrier), {"data race", "no barrier"}, {"refill", "rotate"}},
    {ALONE(two_lanes),
     {"element 7 of argument 'words'", "lane 41 of block 2 writes", "lane 3 of block 2 reads"},
     {"one lane writes", "one lane reads"}},
    {ALONE(different_values), {"element 5 of argument 'words'", "lane 36 of block 1"}, {"raise"}},
    {ALONE(neighbouring_bytes), {"data race", "lane 9 of block 0", "lane 10 of block 0"}, {"byte"}},
    {ALONE(two_blocks), {"element 63 of argument 'words'", "run in any order"}, {"halo", "overwrite"}},
    {ALONE(column_race), {"row 21 of column 'charge' of argument 'hits'"}, {"column"}},
    {ALONE(struct_race), {"element 32 of argument 'fresh'", "run in any order"}, {"struct"}},
    {ALONE(plain_and_atomic), {"of argument 'flags'", "only one of the two is atomic"}, {"count", "peek"}},
    {WITH(on_two_queues, consume), OVERLAP},
    {WITH(after_the_wrong_wait, consume), OVERLAP},
    {WITH(unordered, consume), OVERLAP},
    {WITH(unordered_apart, consume), OVERLAP},
    {WITH(in_graph_branches, consume), OVERLAP},
    {WITH(beside_a_fill, consume), {"a fill writes it", "the two may overlap"}, {"consume"}},
    {ALONE(weak_order), HANDOVER("WEFT_GRID"), {"part", "gather"}},
    {ALONE(narrow_scope), HANDOVER("WEFT_GRID"), {"part", "gather"}},
    {ALONE(missing_fence), HANDOVER("WEFT_GRID"), {"part", "gather"}},
    {ALONE(release_before_barrier), HANDOVER("WEFT_GRID"), {"part", "gather"}},
    {ALONE(flag_between_blocks), HANDOVER("WEFT_GRID"), {"message", "receive"}},
    {ALONE(flag_between_lanes), HANDOVER("WEFT_BLOCK"), {"message", "receive"}},
    {WITH(beside_publisher, subscribe), HANDOVER("WEFT_DEVICE"), {"publish", "subscribe"}},
    {ALONE(past_allocation),
     {"wrote outside the allocation", "element 256 of argument 'words'"},
     {"one too many"}},
    {ALONE(before_allocation),
     {"read outside the allocation", "element -100000 of argument 'words'"},
     {"far before"}},
    {ALONE(past_shared), {"read outside the block's 260 bytes"}, {"far into shared"}},
    {WITH(after_free, produce), {"of argument 'fresh', whose memory has been freed"}, {"produce"}},
    {ALONE(unwritten), {"of argument 'fresh', which was never written"}, {"unwritten"}},
    {ALONE(unwritten_shared),
     {"byte 252 of block-shared memory, which was never written"},
     {"unwritten shared"}},
    {ALONE(unset_counter), {"element 0 of argument 'fresh', which was never written"}, {"unset counter"}},
    {WITH(on_short_table, past_size),
     {"row 20 of column 'charge'", "past the table's size of 20"},
     {"past size"}},
    {WITH(on_refilled_table, past_size),
     {"row 20 of column 'charge'", "past the table's size of 20"},
     {"past size"}},
    {WITH(on_uploaded_table, past_size),
     {"row 20 of column 'charge'", "past the table's size of 20"},
     {"past size"}},
    {"struct_past_size",
     on_short_table,
     &struct_past_size_kernel,
     {"row 20 of column 'where'", "past the table's size of 20"},
     {"struct past size"}},
    {ALONE(conversion),
     {"the value 3e+09 is converted to an integer that cannot hold it", "lane 3"},
     {"convert"}},
    {ALONE(deep_stack), {"overflowed a lane's stack"}, {"deep"}},
    {ALONE(tuned_overflow),
     {"outside the block's 260 bytes", "the GPU's WEFT_TUNE values"},
     {"tuned overflow"}},
    {ALONE(tuned_race), {"data race", "the GPU's WEFT_TUNE values"}, {"tuned race"}},
    {WITH(in_tuned_chain, add_tuned_parts),
     {"which was never written", "the GPU's WEFT_TUNE values"},
     {"tuned parts"}},
    {ALONE(tuned_assertion), {"TUNED <= 64", "the GPU's WEFT_TUNE values"}, {"tuned assertion"}},
};
const size_t mistake_case_count = sizeof mistake_cases / sizeof *mistake_cases;

static weft_status prepare(case_setting *setting, const char *device_name) {
    produce_arguments *arguments = &setting->arguments;
    int32_t counting[WORDS];
    for (int32_t i = 0; i < WORDS; i++)
        counting[i] = i;
    WEFT_TRY(weft_device_open(device_name, &setting->device));
    WEFT_TRY(weft_queue_create(setting->device, NULL, &setting->queue));
    WEFT_TRY(weft_queue_create(setting->device, NULL, &setting->other));
    const weft_queue_options any_order = {.size = sizeof any_order, .unordered = true};
    WEFT_TRY(weft_queue_create(setting->device, &any_order, &setting->unordered));
    WEFT_TRY(weft_graph_create(setting->device, NULL, &setting->graph));
    const weft_table_options rows = {.size = sizeof rows, .capacity = ROWS};
    WEFT_TRY(weft_table_create(setting->queue, &hits_schema, &rows, &setting->table));
    arguments->hits = hits_view_of(setting->table);
    WEFT_TRY(weft_allocate(setting->queue, WEFT_MEMORY_DEVICE, sizeof counting, (void **)&arguments->words));
    WEFT_TRY(weft_allocate(setting->queue, WEFT_MEMORY_DEVICE, sizeof counting, (void **)&arguments->fresh));
    WEFT_TRY(weft_allocate(setting->queue, WEFT_MEMORY_DEVICE, sizeof counting, (void **)&arguments->flags));
    WEFT_TRY(weft_copy(setting->queue, arguments->words, counting, sizeof counting));
    WEFT_TRY(weft_fill(setting->queue, arguments->flags, 0, sizeof counting));
    return weft_queue_wait(setting->queue);
}

static weft_status run_and_wait(case_setting *setting, const mistake_case *chosen, const char *device_name) {
    WEFT_TRY(prepare(setting, device_name));
    WEFT_TRY(chosen->run(setting, chosen->kernel));
    WEFT_TRY(weft_queue_wait(setting->queue));
    WEFT_TRY(weft_queue_wait(setting->other));
    return weft_queue_wait(setting->unordered);
}

weft_status mistake_case_run(const mistake_case *chosen, const char *device_name, bool is_planted,
                             char report[REPORT_BYTES]) {
    case_setting setting = {.arguments.planted = is_planted};
    const weft_status status = run_and_wait(&setting, chosen, device_name);
    (void)snprintf(report, REPORT_BYTES, "%s", status == WEFT_OK ? "" : weft_error_message());
    weft_graph_destroy(setting.graph);
    weft_queue_destroy(setting.other);
    weft_queue_destroy(setting.unordered);
    if (setting.queue) {
        (void)weft_free(setting.queue, setting.arguments.words);
        (void)weft_free(setting.queue, setting.has_freed ? NULL : setting.arguments.fresh);
        (void)weft_free(setting.queue, setting.arguments.flags);
        weft_table_destroy(setting.queue, setting.table);
    }
    weft_queue_destroy(setting.queue);
    weft_device_close(setting.device);
    return status;
}
