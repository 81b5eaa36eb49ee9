/*
 * pyweft._core, the compiled half of pyweft. It holds what must be fast, which is a launch, and what must be
 * right for the interpreter to be safe: the checks of memory, and the lifetimes. Names, defaults and
 * conversions are in the Python half. All state is guarded by the GIL, which is released around compiling,
 * launching and waiting.
 *
 * A function that returns bool or a pointer has set a Python exception when it returns false or NULL.
 */
#ifndef PYWEFT_EXTENSION_H
#define PYWEFT_EXTENSION_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

/* What the Python half registers. */
typedef struct python_hooks {
    PyObject *array_type;     /* its subclass of Array */
    PyObject *errors;         /* a tuple of exception classes, by weft_status */
    PyObject *default_queues; /* a dict by device name, which makes those that it lacks */
    PyObject *routes;         /* likewise by type: how to get at the memory of its objects; see memory.c */
} python_hooks;

extern python_hooks hooks;
extern PyTypeObject *queue_type, *graph_type, *array_type, *schema_type, *table_type, *module_type,
    *kernel_type;
extern PyType_Spec queue_spec, graph_spec, array_spec, schema_spec, table_spec, module_spec, kernel_spec;

extern PyMethodDef array_functions[], table_functions[], algorithm_functions[], detector_functions[],
    tracker_functions[], batch_functions[];

bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type);

/* Raises Weft's latest error unless the status is WEFT_OK. */
bool succeeded(weft_status status);

/* Sets an exception, with PyErr_Format's conversions, and returns false. */
bool refuse(PyObject *type, const char *format, ...);

/* Raises TypeError, with the name of `found`'s type after the text. */
bool refuse_type(PyObject *found, const char *format, ...);

/* A zeroed object of the type, and the end of a deallocator. */
void *allocate_object(PyTypeObject *type);
void free_object(void *object);

/* A borrowed item of a dict that has __missing__. */
PyObject *look_up(PyObject *dict, PyObject *key);

/* Appends a new reference and drops it. The item may be NULL after a failure. */
bool append_new(PyObject *list, PyObject *item);

static inline PyObject *none_if(bool is_done) {
    return is_done ? Py_NewRef(Py_None) : NULL;
}

/* Evaluates a Weft call with the GIL released, and stores its status. */
#define WITHOUT_GIL(status, call)                         \
    do {                                                  \
        PyThreadState *saved_state = PyEval_SaveThread(); \
        (status) = (call);                                \
        PyEval_RestoreThread(saved_state);                \
    } while (0)

/* Python's tables hold every function as one of these types. */
#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))
#define AS_SLOT(function) (__extension__(void *)(function))

#endif
