#include "module.h"

#include "table.h"

/* The words of a tuple of bytes, which must outlive them; NULL without an exception for None. */
static bool list_words(PyObject *tuple, const char ***words) {
    if (tuple == Py_None)
        return true;
    const Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0)
        return false;
    *words = (const char **)PyMem_Calloc((size_t)count + 1, sizeof **words);
    bool is_listed = *words || PyErr_NoMemory();
    for (Py_ssize_t i = 0; is_listed && i < count; i++)
        is_listed = PyArg_Parse(PyTuple_GetItem(tuple, i), "y", &(*words)[i]);
    return is_listed;
}

static weft_status make_module(const char *kind, const char *source, const weft_module_options *options,
                               weft_module **module) {
    if (strcmp(kind, "text") == 0)
        return weft_module_compile(source, options, module);
    return strcmp(kind, "file") == 0 ? weft_module_compile_file(source, options, module)
                                     : weft_module_load(source, module);
}

/* Module(kind, source, name, include_folders, definitions, compiler, nvrtc, fast_math) */
static PyObject *module_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    enum { FOLDERS, DEFINITIONS, COMPILER, NVRTC, LIST_COUNT };
    const char *kind = NULL, *source = NULL, *name = NULL, **lists[LIST_COUNT] = {0};
    PyObject *tuples[LIST_COUNT];
    int fast_math = 0;
    bool is_parsed = PyArg_ParseTuple(arguments, "syzOOOOp", &kind, &source, &name, &tuples[FOLDERS],
                                      &tuples[DEFINITIONS], &tuples[COMPILER], &tuples[NVRTC], &fast_math);
    for (int i = 0; is_parsed && i < LIST_COUNT; i++)
        is_parsed = list_words(tuples[i], &lists[i]);
    module_object *self = is_parsed ? allocate_object(type) : NULL;
    if (self) {
        const weft_module_options options = {sizeof options,  name,
                                             lists[FOLDERS],  lists[DEFINITIONS],
                                             lists[COMPILER], lists[NVRTC] ? lists[NVRTC][0] : NULL,
                                             fast_math};
        weft_status status = WEFT_OK;
        WITHOUT_GIL(status, make_module(kind, source, &options, &self->module));
        if (!succeeded(status))
            Py_CLEAR(self);
    }
    for (int i = 0; i < LIST_COUNT; i++)
        PyMem_Free((void *)lists[i]);
    return (PyObject *)self;
}

static void module_dealloc(module_object *self) {
    weft_module_destroy(self->module);
    free_object(self);
}

static PyObject *describe_argument(module_object *self, const weft_kernel *kernel, uint32_t index) {
    weft_argument_info info = {.size = sizeof info};
    if (!succeeded(weft_kernel_describe_argument(kernel, index, &info)))
        return NULL;
    return Py_BuildValue("ssIIIIINN", info.name, info.type, info.kind, info.element_bytes, info.number_kind,
                         info.number_size, info.rank, PyBool_FromLong(info.is_const),
                         info.schema ? schema_wrap(info.schema, (PyObject *)self) : Py_NewRef(Py_None));
}

static PyObject *describe_kernel(module_object *self, const weft_kernel *kernel) {
    weft_kernel_info info = {.size = sizeof info};
    PyObject *arguments = succeeded(weft_kernel_describe(kernel, &info)) ? PyList_New(0) : NULL;
    for (uint32_t i = 0; arguments && i < info.argument_count; i++)
        if (!append_new(arguments, describe_argument(self, kernel, i)))
            Py_CLEAR(arguments);
    return arguments ? Py_BuildValue("sNIN(nII)", info.name, PyUnicode_DecodeFSDefault(info.file), info.line,
                                     arguments, (Py_ssize_t)info.result_bytes, info.result_number_kind,
                                     info.result_number_size)
                     : NULL;
}

static PyObject *list_kernels(module_object *self, PyObject *unused) {
    (void)unused;
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && weft_module_kernel(self->module, i); i++)
        if (!append_new(list, describe_kernel(self, weft_module_kernel(self->module, i))))
            Py_CLEAR(list);
    return list;
}

static PyObject *list_schemas(module_object *self, PyObject *unused) {
    (void)unused;
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && weft_module_schema(self->module, i); i++)
        if (!append_new(list, schema_wrap(weft_module_schema(self->module, i), (PyObject *)self)))
            Py_CLEAR(list);
    return list;
}

static PyObject *prepare(module_object *self, PyObject *device) {
    queue_object *queue = default_queue(device);
    if (!queue)
        return NULL;
    weft_status status = WEFT_OK;
    WITHOUT_GIL(status, weft_module_prepare(self->module, queue->device));
    return none_if(succeeded(status));
}

static PyObject *precompile(module_object *self, PyObject *arguments) {
    const char *backend = NULL;
    uint32_t architecture = 0;
    if (!PyArg_ParseTuple(arguments, "sI", &backend, &architecture))
        return NULL;
    weft_status status = WEFT_OK;
    WITHOUT_GIL(status, weft_module_precompile(self->module, backend, architecture));
    return none_if(succeeded(status));
}

static PyObject *count_compilations(module_object *self, PyObject *unused) {
    (void)unused;
    return PyLong_FromUnsignedLongLong(weft_module_compilation_count(self->module));
}

static PyMethodDef methods[] = {{"kernels", AS_METHOD(list_kernels), METH_NOARGS, NULL},
                                {"schemas", AS_METHOD(list_schemas), METH_NOARGS, NULL},
                                {"prepare", AS_METHOD(prepare), METH_O, NULL},
                                {"precompile", AS_METHOD(precompile), METH_VARARGS, NULL},
                                {"count_compilations", AS_METHOD(count_compilations), METH_NOARGS, NULL},
                                {0}};

static PyType_Slot slots[] = {{Py_tp_new, AS_SLOT(module_new)},
                              {Py_tp_dealloc, AS_SLOT(module_dealloc)},
                              {Py_tp_methods, methods},
                              {0}};

PyType_Spec module_spec = {"pyweft._core.Module", sizeof(module_object), 0, Py_TPFLAGS_DEFAULT, slots};
