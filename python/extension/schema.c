#include "table.h"

PyObject *schema_wrap(const weft_schema *schema, PyObject *owner) {
    schema_object *self = allocate_object(schema_type);
    if (self) {
        self->schema = schema;
        self->owner = Py_XNewRef(owner);
    }
    return (PyObject *)self;
}

element_type field_element_type(const weft_field *field) {
    return (element_type){field->type, field->size, field->alignment, field->number_kind, field->number_size};
}

static bool make_schema(schema_object *self, const char *name, int layout, PyObject *list) {
    const Py_ssize_t count = PyTuple_Size(list);
    weft_field *fields = PyMem_Calloc((size_t)count + 1, sizeof *fields);
    bool is_made = fields || PyErr_NoMemory();
    for (Py_ssize_t i = 0; is_made && i < count; i++) {
        weft_field *field = &fields[i];
        is_made = PyArg_Parse(PyTuple_GetItem(list, i), "(ssIIIII)", &field->name, &field->type, &field->role,
                              &field->size, &field->alignment, &field->number_kind, &field->number_size);
    }
    is_made = is_made &&
              succeeded(weft_schema_create(name, (weft_layout)layout, fields, (uint32_t)count, &self->made));
    PyMem_Free(fields);
    self->schema = self->made;
    return is_made;
}

/* Schema(name, layout, fields), with the fields as describe() gives them. */
static PyObject *schema_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    const char *name = NULL;
    int layout = 0;
    PyObject *fields = NULL;
    schema_object *self = PyArg_ParseTuple(arguments, "siO!", &name, &layout, &PyTuple_Type, &fields)
                              ? allocate_object(type)
                              : NULL;
    if (self && !make_schema(self, name, layout, fields))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void schema_dealloc(schema_object *self) {
    weft_schema_destroy(self->made);
    Py_XDECREF(self->owner);
    free_object(self);
}

static PyObject *describe(schema_object *self, PyObject *unused) {
    (void)unused;
    PyObject *fields = PyTuple_New(self->schema->field_count);
    for (uint32_t i = 0; fields && i < self->schema->field_count; i++) {
        const weft_field *field = &self->schema->fields[i];
        PyObject *item = Py_BuildValue("ssIIIII", field->name, field->type, field->role, field->size,
                                       field->alignment, field->number_kind, field->number_size);
        if (!item || PyTuple_SetItem(fields, i, item) != 0)
            Py_CLEAR(fields);
    }
    return Py_BuildValue("sIN", self->schema->name, self->schema->layout, fields);
}

static PyMethodDef methods[] = {{"describe", AS_METHOD(describe), METH_NOARGS, NULL}, {0}};

static PyType_Slot slots[] = {{Py_tp_new, AS_SLOT(schema_new)},
                              {Py_tp_dealloc, AS_SLOT(schema_dealloc)},
                              {Py_tp_methods, methods},
                              {0}};

PyType_Spec schema_spec = {"pyweft._core.Schema", sizeof(schema_object), 0, Py_TPFLAGS_DEFAULT, slots};
