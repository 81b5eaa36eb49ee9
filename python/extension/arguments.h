/* Turning Python objects into a kernel's arguments and its grid. */
#ifndef PYWEFT_ARGUMENTS_H
#define PYWEFT_ARGUMENTS_H

#include "call.h"

typedef struct parameter {
    weft_argument_info info;
    element_type element;
    char label[96]; /* "kernel(): argument", for messages */
} parameter;

/* Stores a value, a pointer or a table's view at its place in `bytes`. Arrays and tables become operands. */
bool store_argument(call *work, PyObject *kernel, const parameter *wanted, PyObject *value, char *bytes);

/* Stores the view of an array that store_argument has checked, once the call has a queue. */
bool store_array_view(const call *work, const parameter *wanted, const strided_memory *memory, char *bytes);

/* `size` is a number or a sequence of up to three. */
bool read_grid(PyObject *size, uint32_t kind, weft_grid *grid);

#endif
