/* Getting at the memory of any Python array, without a copy, and checking it against a C type. */
#ifndef PYWEFT_MEMORY_H
#define PYWEFT_MEMORY_H

#include "queue.h"

enum { MOST_AXES = 8 };

/* Besides the values of weft_number_kind: a number that kernels have no type for, such as a complex one. */
enum { NUMBER_FOREIGN = 255 };

typedef struct strided_memory {
    char *data;
    Py_ssize_t shape[MOST_AXES], strides[MOST_AXES]; /* strides in bytes */
    Py_ssize_t item_bytes;
    int rank;
    uint8_t number_kind; /* WEFT_NUMBER_NONE for records */
    bool is_read_only;
} strided_memory;

/*
 * Starts an Array and a Table. It says where their memory is, and which work on it may be pending. An array
 * of another library gets one on the stack for the length of a call.
 */
typedef struct resident {
    PyObject ob_base;
    weft_device *device;      /* NULL for host memory */
    queue_object *last_queue; /* the latest to have used it, which follows all earlier ones; or NULL */
    /* If another library uses the memory: a function from a device's name to that library's current queue. */
    PyObject *current_queue_of;
    bool is_borrowed; /* the memory is another library's */
    bool needs_wait;  /* that library cannot be made to wait for a queue, so a call must */
} resident;

/* An argument of a call. Release it when the call is over. */
typedef struct operand {
    strided_memory memory;
    resident *place; /* `foreign`, or an Array or Table that `holder` keeps alive */
    resident foreign;
    PyObject *holder; /* keeps the memory alive; NULL while `buffer` does */
    Py_buffer buffer;
} operand;

/* `name` is for messages. Release the operand even after a failure. */
bool operand_from_array(operand *taken, PyObject *array, const char *name);
void operand_from_resident(operand *taken, resident *place);
void operand_release(operand *taken);

/* An object that keeps the operand's memory alive after its release; borrowed. */
PyObject *operand_holder(operand *taken);

/* A C type, as a kernel's argument or a table's field has it. */
typedef struct element_type {
    const char *spelling;
    uint32_t bytes, alignment; /* 0 if unknown */
    uint32_t number_kind, number_size;
} element_type;

/* Refuses numbers that an element of the type cannot be made of. */
bool memory_require_numbers(const strided_memory *memory, const element_type *type, const char *name);

/*
 * Checks the items against the element type. If an element is made of the last axis, such as three floats for
 * a `float[3]` or for a struct of that size, that axis is folded into the items.
 */
bool memory_fold_elements(strided_memory *memory, const element_type *type, const char *name);

bool memory_is_contiguous(const strided_memory *memory);
bool memory_require_contiguous(const strided_memory *memory, const char *name);
bool memory_require_writable(const strided_memory *memory, const char *name);
Py_ssize_t memory_count(const strided_memory *memory);

/* Sets strides in C's order. False if the size does not fit. */
bool memory_set_contiguous(strided_memory *memory);

#endif
