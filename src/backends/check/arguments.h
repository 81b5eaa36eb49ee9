/* Reading a launch's arguments by their description. */
#ifndef WEFT_BACKENDS_CHECK_ARGUMENTS_H
#define WEFT_BACKENDS_CHECK_ARGUMENTS_H

#include <string.h>
#include <weft/launch.h>

/* NULL for a value. A view starts with its allocation's address, so it is read as a pointer is. */
static inline const void *weft_check_address_in(const void *arguments, const weft_parameter *parameter) {
    const void *address = NULL;
    weft_view_base view = {.capacity = 1};
    if (parameter->kind == WEFT_PARAMETER_VIEW) /* that of an empty array points to no memory of the device */
        memcpy(&view, (const char *)arguments + parameter->offset, sizeof view);
    if (parameter->kind != WEFT_PARAMETER_VALUE && view.capacity > 0)
        memcpy((void *)&address, (const char *)arguments + parameter->offset, sizeof address);
    return address;
}

#endif
