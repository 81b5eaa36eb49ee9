#include "trap_report.h"

#include "arguments.h"
#include "core/error.h"
#include "fibre.h"

#include <inttypes.h>
#include <stdio.h>

enum { PLACE_BYTES = 512, NAMES_BYTES = 128 };

/* An index on a NULL pointer seldom leads further, and the device's memory lies far above. */
static const uintptr_t NEAR_NULL = UINT32_MAX;

static void list_null_arguments(const weft_check_work *launch, char names[NAMES_BYTES]) {
    const weft_parameter *parameters = launch->kernel->parameters();
    size_t length = 0;
    for (uint32_t i = 0; i < launch->kernel->parameter_count && length < NAMES_BYTES; i++) {
        if (parameters[i].kind == WEFT_PARAMETER_POINTER &&
            !weft_check_address_in(launch->arguments, &parameters[i]))
            length += (size_t)snprintf(names + length, NAMES_BYTES - length, "%s'%s'", length ? ", " : "",
                                       parameters[i].name);
    }
}

weft_status weft_trap_report(const weft_check_work *launch, const char *loop, weft_trap trap) {
    char kernel_place[PLACE_BYTES], names[NAMES_BYTES] = "";
    (void)snprintf(kernel_place, sizeof kernel_place, "%s:%u", launch->kernel->file, launch->kernel->line);
    const char *place = loop ? loop : kernel_place, *code = loop ? "this lane loop" : "this kernel";
    if (trap.kind == WEFT_TRAP_STACK)
        return weft_fail(
            WEFT_ERROR_DEVICE,
            "%s: %s overflowed a lane's stack, which has %d KiB, as a CUDA thread's has at most; "
            "keep large arrays in block-shared or global memory",
            place, code, WEFT_FIBRE_STACK_BYTES / 1024);
    if (trap.kind == WEFT_TRAP_DIVISION)
        return weft_fail(WEFT_ERROR_DEVICE, "%s: %s divided an integer by 0, or the lowest one by -1", place,
                         code);
    if (trap.kind == WEFT_TRAP_IMPOSSIBLE_ADDRESS)
        return weft_fail(
            WEFT_ERROR_DEVICE,
            "%s: %s touched an impossible address: a pointer or an index may never have been set", place,
            code);
    if (trap.address <= NEAR_NULL || -trap.address <= NEAR_NULL)
        list_null_arguments(launch, names);
    if (*names)
        return weft_fail(WEFT_ERROR_DEVICE,
                         "%s: %s followed a NULL pointer; arguments that are NULL or were left out: %s",
                         place, code, names);
    return weft_fail(WEFT_ERROR_DEVICE,
                     "%s: %s touched the address 0x%" PRIxPTR ", which is outside the device's memory", place,
                     code, trap.address);
}
