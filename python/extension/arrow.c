/* A Table as the two capsules of Arrow's PyCapsule interface. The specification fixes these structs. */
#include "call.h"
#include "table.h"

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

/* A consumer that has taken a struct's contents has cleared its `release`. */
static void destroy_schema(PyObject *capsule) {
    struct ArrowSchema *schema = PyCapsule_GetPointer(capsule, "arrow_schema");
    if (schema->release)
        schema->release(schema);
    PyMem_Free(schema);
}

static void destroy_array(PyObject *capsule) {
    struct ArrowArray *array = PyCapsule_GetPointer(capsule, "arrow_array");
    if (array->release)
        array->release(array);
    PyMem_Free(array);
}

static PyObject *make_capsule(size_t bytes, const char *name, PyCapsule_Destructor destroy) {
    void *contents = PyMem_Calloc(1, bytes);
    PyObject *capsule = contents ? PyCapsule_New(contents, name, destroy) : PyErr_NoMemory();
    if (!capsule)
        PyMem_Free(contents);
    return capsule;
}

/* The library keeps the memory for the consumer, whatever becomes of the table. */
PyObject *table_export_arrow(table_object *self, PyObject *packs_lists) {
    const weft_arrow_options options = {.size = sizeof options, .packs_lists = packs_lists == Py_True};
    queue_object *queue = resident_wait(&self->base) ? default_queue_on(self->base.device) : NULL;
    PyObject *schema =
        queue ? make_capsule(sizeof(struct ArrowSchema), "arrow_schema", destroy_schema) : NULL;
    PyObject *array = schema ? make_capsule(sizeof(struct ArrowArray), "arrow_array", destroy_array) : NULL;
    PyObject *pair = NULL;
    if (array) {
        struct ArrowSchema *described = PyCapsule_GetPointer(schema, "arrow_schema");
        struct ArrowArray *data = PyCapsule_GetPointer(array, "arrow_array");
        weft_status status = WEFT_OK;
        WITHOUT_GIL(status, weft_arrow_export(queue->queue, self->table, &options, described, data));
        pair = succeeded(status) ? PyTuple_Pack(2, schema, array) : NULL;
    }
    Py_XDECREF(schema);
    Py_XDECREF(array);
    return pair;
}
