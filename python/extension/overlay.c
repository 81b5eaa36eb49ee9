/* A Table over other libraries' arrays. */
#include "array.h"
#include "call.h"
#include "table.h"

static const weft_field *find_field(const weft_schema *schema, const char *name) {
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (strcmp(schema->fields[i].name, name) == 0)
            return &schema->fields[i];
    PyErr_Format(PyExc_KeyError, "table '%s' has no field '%s'", schema->name, name);
    return NULL;
}

static const void *take_offsets(call *work, PyObject *array, Py_ssize_t count, weft_overlay_field *given) {
    const strided_memory *offsets = call_add_array(work, array, given->name);
    if (!offsets || !memory_require_contiguous(offsets, "a list's offsets"))
        return NULL;
    if (offsets->number_kind != WEFT_NUMBER_SIGNED && offsets->number_kind != WEFT_NUMBER_UNSIGNED)
        refuse(PyExc_TypeError, "the offsets of %s must be integers", given->name);
    else if (given->offset_bytes && given->offset_bytes != offsets->item_bytes)
        refuse(PyExc_TypeError, "the starts and the stops of %s must have the same type", given->name);
    else if (offsets->rank != 1 || offsets->shape[0] != count)
        refuse(PyExc_ValueError, "%s needs %zd offsets in one dimension, to match the other columns",
               given->name, count);
    given->offset_bytes = (uint32_t)offsets->item_bytes;
    return PyErr_Occurred() ? NULL : offsets->data ? offsets->data : "";
}

/* A field is given as (name, data, starts, stops). A scalar's data have one element, in host memory. */
static bool take_field(call *work, const weft_schema *schema, Py_ssize_t rows, PyObject *item,
                       weft_overlay_field *given, bool *is_read_only) {
    PyObject *array = NULL, *starts = NULL, *stops = NULL;
    const weft_field *field = PyArg_Parse(item, "(sO!OO)", &given->name, array_type, &array, &starts, &stops)
                                  ? find_field(schema, given->name)
                                  : NULL;
    if (!field)
        return false;
    strided_memory data = ((array_object *)array)->memory;
    const element_type type = field_element_type(field);
    if (!memory_fold_elements(&data, &type, field->name) || !memory_require_contiguous(&data, field->name))
        return false;
    given->data = data.data;
    given->count = (uint64_t)memory_count(&data);
    if (field->role == WEFT_FIELD_SCALAR)
        return !array_place((array_object *)array)->device ||
               refuse(PyExc_ValueError, "the scalar %s must be on the host", field->name);
    if (data.rank != 1)
        return refuse(PyExc_ValueError, "%s must have one dimension, not %d", field->name, data.rank);
    *is_read_only |= data.is_read_only;
    if (!call_add_array(work, array, field->name))
        return false;
    if (field->role == WEFT_FIELD_COLUMN)
        return data.shape[0] == rows || refuse(PyExc_ValueError, "%s has %zd rows, and the other columns %zd",
                                               field->name, data.shape[0], rows);
    given->starts = take_offsets(work, starts, stops == Py_None ? rows + 1 : rows, given);
    if (given->starts && stops != Py_None)
        given->stops = take_offsets(work, stops, rows, given);
    return !PyErr_Occurred();
}

static table_object *lay(call *work, schema_object *schema, Py_ssize_t rows, PyObject *items,
                         weft_overlay_field *fields) {
    bool is_read_only = false;
    for (Py_ssize_t i = 0; i < PyTuple_Size(items); i++)
        if (!take_field(work, schema->schema, rows, PyTuple_GetItem(items, i), &fields[i], &is_read_only))
            return NULL;
    if (!call_choose_queue(work) || !call_order(work) || !queue_wait(work->queue))
        return NULL;
    queue_object *queue = default_queue_on(work->queue->device);
    table_object *self = queue ? table_start(schema, queue) : NULL;
    if (!self)
        return NULL;
    self->owner = Py_NewRef(items);
    self->is_read_only = is_read_only;
    self->base.is_borrowed = true;
    for (const call_operand *next = work->operands; next < work->operands + work->count; next++) {
        self->base.needs_wait |= next->taken.place->needs_wait;
        if (!self->base.current_queue_of)
            self->base.current_queue_of = Py_XNewRef(next->taken.place->current_queue_of);
    }
    const size_t count = (size_t)PyTuple_Size(items);
    weft_status status = WEFT_OK;
    WITHOUT_GIL(status, weft_overlay_create(queue->queue, schema->schema, table_memory_kind(queue),
                                            (uint64_t)rows, fields, count, &self->overlay));
    if (!succeeded(status))
        Py_CLEAR(self);
    return self;
}

/* lay_overlay(schema, rows, fields) */
PyObject *lay_overlay(PyObject *module, PyObject *arguments) {
    (void)module;
    schema_object *schema = NULL;
    Py_ssize_t rows = 0;
    PyObject *items = NULL;
    if (!PyArg_ParseTuple(arguments, "O!nO!", schema_type, &schema, &rows, &PyTuple_Type, &items))
        return NULL;
    weft_overlay_field *fields = PyMem_Calloc((size_t)PyTuple_Size(items) + 1, sizeof *fields);
    if (!fields)
        return PyErr_NoMemory();
    call work;
    table_object *table = call_start(&work, Py_None, Py_None, 3 * PyTuple_Size(items))
                              ? lay(&work, schema, rows, items, fields)
                              : NULL;
    call_release(&work);
    PyMem_Free(fields);
    return (PyObject *)table;
}
