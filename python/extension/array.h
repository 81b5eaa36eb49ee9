/* Array: memory that pyweft allocated, a column of a table, or another library's array that is kept. */
#ifndef PYWEFT_ARRAY_H
#define PYWEFT_ARRAY_H

#include "memory.h"

typedef struct array_object {
    resident base; /* unused if `owner` is set */
    strided_memory memory;
    resident *owner;         /* the Table or Array that this is a part of */
    PyObject *holder;        /* keeps another library's memory alive */
    queue_object *allocator; /* of memory that was allocated for this array: a queue of the pool's device */
} array_object;

static inline resident *array_place(array_object *array) {
    return array->owner ? array->owner : &array->base;
}

PyObject *array_from_operand(operand *taken);
PyObject *array_within(resident *owner, const strided_memory *memory);

/* export.c */
int array_get_buffer(array_object *self, Py_buffer *buffer, int flags);
PyObject *array_export_capsule(array_object *self, PyObject *arguments);

#endif
