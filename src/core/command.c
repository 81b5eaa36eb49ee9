#include "core/command.h"

#include "core/error.h"

static _Thread_local unsigned host_function_depth;

void weft_host_command_run(const weft_host_command *command) {
    host_function_depth++;
    command->function(command->context);
    host_function_depth--;
}

bool weft_is_in_host_function(void) {
    return host_function_depth != 0;
}

weft_status weft_check_may_block(void) {
    return weft_is_in_host_function()
               ? weft_fail(WEFT_ERROR_STATE, "a host function cannot wait for queued work")
               : WEFT_OK;
}

static weft_status check_range(const char *action, const char *role, const void *start, size_t bytes) {
    if (bytes && !start)
        return weft_fail(WEFT_ERROR_ARGUMENT, "the %s of a %s of %zu bytes is NULL", role, action, bytes);
    if (bytes > PTRDIFF_MAX || bytes > UINTPTR_MAX - (uintptr_t)start)
        return weft_fail(WEFT_ERROR_RANGE, "a %s of %zu bytes runs past the end of memory", action, bytes);
    return WEFT_OK;
}

weft_status weft_copy_check(void *target, const void *source, size_t bytes, weft_command *command) {
    WEFT_TRY(check_range("copy", "target", target, bytes));
    WEFT_TRY(check_range("copy", "source", source, bytes));
    uintptr_t to = (uintptr_t)target, from = (uintptr_t)source;
    if ((to > from ? to - from : from - to) < bytes)
        return weft_fail(WEFT_ERROR_ARGUMENT, "the target and the source of a copy of %zu bytes overlap",
                         bytes);
    *command = (weft_command){WEFT_COMMAND_COPY, .copy = {target, source, bytes}};
    return WEFT_OK;
}

weft_status weft_fill_check(void *target, uint8_t byte, size_t bytes, weft_command *command) {
    WEFT_TRY(check_range("fill", "target", target, bytes));
    *command = (weft_command){WEFT_COMMAND_FILL, .fill = {target, bytes, byte}};
    return WEFT_OK;
}
