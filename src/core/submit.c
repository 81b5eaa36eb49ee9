#include "core/submit.h"

#include "core/graph/graph.h"
#include "core/program.h"
#include "core/progress.h"
#include "core/stopwatch.h"
#include "core/tool/tool.h"
#include "core/unordered.h"

__attribute__((always_inline)) static inline weft_status dispatch(weft_queue *queue,
                                                                  const weft_command *command) {
    const weft_backend *backend = queue->device->backend;
    switch (command->kind) {
    case WEFT_COMMAND_LAUNCH:
        return queue->stopwatch ? weft_stopwatch_launch(queue, &command->launch)
                                : backend->launch(queue, &command->launch);
    case WEFT_COMMAND_COPY:
        return backend->copy(queue, &command->copy);
    case WEFT_COMMAND_FILL:
        return backend->fill(queue, &command->fill);
    default:
        return backend->call_host(queue, &command->host);
    }
}

static weft_status dispatch_for_tools(weft_queue *queue, const weft_command *command) {
    return dispatch(queue, command);
}

/* Every command that runs passes here, except those inside a back end's own graph. */
__attribute__((always_inline)) static inline weft_status execute(weft_queue *queue,
                                                                 const weft_command *command) {
    if (weft_command_is_empty(command))
        return WEFT_OK;
    WEFT_TRY(weft_tools_are_active() ? weft_observe_command(queue, command, dispatch_for_tools)
                                     : dispatch(queue, command));
    weft_queue_count_command(queue);
    return WEFT_OK;
}

weft_status weft_queue_execute(weft_queue *queue, const weft_command *command) {
    return execute(queue, command);
}

static weft_status execute_on_subqueue(weft_queue *queue, const weft_command *command) {
    weft_queue *subqueue = NULL;
    WEFT_TRY(weft_subqueue_acquire(queue, &subqueue));
    weft_queue_answer_polls(subqueue);
    weft_status status = weft_queue_execute(subqueue, command);
    weft_subqueue_release(queue);
    return status;
}

__attribute__((always_inline)) static inline weft_status submit(weft_queue *queue,
                                                                const weft_command *command) {
    WEFT_TRY(weft_device_check_usable(queue->device));
    if (queue->branch)
        return weft_branch_add(queue->branch, command);
    weft_queue_answer_polls(queue);
    return queue->unordered ? execute_on_subqueue(queue, command) : execute(queue, command);
}

weft_status weft_launch(weft_queue *queue, const weft_kernel *kernel, weft_grid grid, const void *arguments,
                        size_t argument_bytes) {
    WEFT_REQUIRE(queue);
    WEFT_REQUIRE(kernel);
    WEFT_REQUIRE(arguments);
    weft_command command;
    WEFT_TRY(weft_launch_check(queue->device, kernel, &grid, arguments, argument_bytes, &command.launch));
    command.kind = WEFT_COMMAND_LAUNCH;
    return submit(queue, &command);
}

weft_status weft_copy(weft_queue *queue, void *target, const void *source, size_t bytes) {
    WEFT_REQUIRE(queue);
    weft_command command;
    WEFT_TRY(weft_copy_check(target, source, bytes, &command));
    return submit(queue, &command);
}

weft_status weft_fill(weft_queue *queue, void *target, uint8_t byte, size_t bytes) {
    WEFT_REQUIRE(queue);
    weft_command command;
    WEFT_TRY(weft_fill_check(target, byte, bytes, &command));
    return submit(queue, &command);
}

weft_status weft_call_host(weft_queue *queue, weft_host_function *function, void *context) {
    WEFT_REQUIRE(queue);
    WEFT_REQUIRE(function);
    return submit(queue, &(weft_command){WEFT_COMMAND_HOST, .host = {function, context}});
}
