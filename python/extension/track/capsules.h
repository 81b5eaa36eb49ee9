/*
 * libweft-track, for pyweft.track. Its objects go to Python as capsules, which the Python half keeps to
 * itself. Events and results are Tables, so nothing here names a column.
 */
#ifndef PYWEFT_TRACK_CAPSULES_H
#define PYWEFT_TRACK_CAPSULES_H

#include "../table.h"

#include <weft/track.h>

/* Defines destroy_KIND, for a capsule whose context is an object that must outlive it, or NULL. */
#define DEFINE_DESTRUCTOR(kind, destroy)                       \
    static void destroy_##kind(PyObject *capsule) {            \
        destroy(PyCapsule_GetPointer(capsule, #kind));         \
        Py_XDECREF((PyObject *)PyCapsule_GetContext(capsule)); \
    }

static inline PyObject *enclose(void *object, const char *kind, PyCapsule_Destructor destroy,
                                PyObject *parent) {
    PyObject *capsule = PyCapsule_New(object, kind, destroy);
    if (capsule)
        PyCapsule_SetContext(capsule, Py_XNewRef(parent));
    return capsule;
}

#define ENCLOSE(status, kind, parent) \
    (succeeded(status) ? enclose(kind, #kind, destroy_##kind, parent) : NULL)

/* For PyArg_ParseTuple's O&: a Table of Weft's own, or None for NULL. */
static inline int read_table(PyObject *object, const weft_table **table) {
    *table = PyObject_TypeCheck(object, table_type) ? ((table_object *)object)->table : NULL;
    return *table || object == Py_None || refuse_type(object, "the tracker needs a table");
}

/* A Table that owns one in host memory. */
PyObject *adopt_table(weft_table *table);

#endif
