/* The module's entry point, and the helpers that all its files use. */
#include "extension.h"

python_hooks hooks;
PyTypeObject *queue_type, *graph_type, *array_type, *schema_type, *table_type, *module_type, *kernel_type;

bool succeeded(weft_status status) {
    if (status == WEFT_OK)
        return true;
    const char *text = weft_error_message();
    PyObject *message = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
    /* Ctrl-C also ends a compiler that is running, and is then the cause to report. */
    if (message && PyErr_CheckSignals() == 0)
        PyErr_SetObject(PyTuple_GetItem(hooks.errors, status < PyTuple_Size(hooks.errors) ? status : 0),
                        message);
    Py_XDECREF(message);
    return false;
}

bool refuse(PyObject *type, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    PyErr_FormatV(type, format, arguments);
    va_end(arguments);
    return false;
}

bool refuse_type(PyObject *found, const char *format, ...) {
    PyErr_Clear();
    va_list arguments;
    va_start(arguments, format);
    PyObject *text = PyUnicode_FromFormatV(format, arguments), *name = PyType_GetName(Py_TYPE(found));
    va_end(arguments);
    if (text && name)
        PyErr_Format(PyExc_TypeError, "%U, not %U", text, name);
    Py_XDECREF(text);
    Py_XDECREF(name);
    return false;
}

void *allocate_object(PyTypeObject *type) {
    return PyType_GenericAlloc(type, 0);
}

void free_object(void *object) {
    PyTypeObject *type = Py_TYPE((PyObject *)object);
    (__extension__(freefunc) PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

PyObject *look_up(PyObject *dict, PyObject *key) {
    PyObject *item = PyDict_GetItemWithError(dict, key);
    if (item || PyErr_Occurred())
        return item;
    item = PyObject_GetItem(dict, key);
    Py_XDECREF(item); /* the dict keeps it */
    return item;
}

bool append_new(PyObject *list, PyObject *item) {
    const bool is_added = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return is_added;
}

/* These references are never dropped, so the interpreter's exit does not wait for an interrupted kernel. */
static PyObject *register_hooks(PyObject *self, PyObject *arguments) {
    (void)self;
    python_hooks given;
    if (!PyArg_ParseTuple(arguments, "O!O!O!O!", &PyType_Type, &given.array_type, &PyTuple_Type,
                          &given.errors, &PyDict_Type, &given.default_queues, &PyDict_Type, &given.routes))
        return NULL;
    hooks = (python_hooks){Py_NewRef(given.array_type), Py_NewRef(given.errors),
                           Py_NewRef(given.default_queues), Py_NewRef(given.routes)};
    Py_RETURN_NONE;
}

static bool add_devices(PyObject *list, const char *backend) {
    uint32_t count = 0;
    weft_status status = WEFT_OK;
    WITHOUT_GIL(status, weft_backend_count_devices(backend, &count));
    for (uint32_t i = 0; status == WEFT_OK && i < count; i++) {
        weft_device_info info = {.size = sizeof info};
        if (weft_backend_describe_device(backend, i, &info) != WEFT_OK)
            continue;
        PyObject *device = Py_BuildValue(
            "ssKINNs", info.name, info.description, (unsigned long long)info.memory_bytes, info.compute_units,
            PyBool_FromLong(info.is_gpu), PyBool_FromLong(info.has_same_bits), info.lacks);
        if (!append_new(list, device))
            return false;
    }
    return true;
}

static PyObject *list_devices(PyObject *self, PyObject *unused) {
    (void)self, (void)unused;
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && weft_backend_name(i); i++)
        if (!add_devices(list, weft_backend_name(i)))
            Py_CLEAR(list);
    return list;
}

static PyObject *count_cpus(PyObject *self, PyObject *unused) {
    (void)self, (void)unused;
    return PyLong_FromUnsignedLong(weft_host_cpu_count());
}

static PyObject *push_region(PyObject *self, PyObject *name) {
    (void)self;
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    if (text)
        weft_region_push(text);
    return none_if(text);
}

static PyObject *pop_region(PyObject *self, PyObject *unused) {
    (void)self, (void)unused;
    weft_region_pop();
    Py_RETURN_NONE;
}

static PyObject *set_tool_paused(PyObject *self, PyObject *arguments) {
    (void)self;
    const char *path = NULL;
    int is_paused = 0;
    uint32_t number = 0;
    return none_if(PyArg_ParseTuple(arguments, "yp", &path, &is_paused) &&
                   succeeded(weft_tool_load(path, &number)) &&
                   succeeded(weft_tool_set_paused(number, is_paused)));
}

static PyMethodDef functions[] = {
    {"register", register_hooks, METH_VARARGS, NULL},
    {"devices", list_devices, METH_NOARGS, NULL},
    {"count_cpus", count_cpus, METH_NOARGS, NULL},
    {"push_region", push_region, METH_O, NULL},
    {"pop_region", pop_region, METH_NOARGS, NULL},
    {"set_tool_paused", set_tool_paused, METH_VARARGS, NULL},
    {0},
};

bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type) {
    *type = (PyTypeObject *)PyType_FromSpec(spec);
    return *type && PyModule_AddType(module, *type) == 0;
}

static bool add_tracker(PyObject *module) {
#ifdef PYWEFT_HAVE_TRACK
    return PyModule_AddFunctions(module, detector_functions) == 0 &&
           PyModule_AddFunctions(module, tracker_functions) == 0 &&
           PyModule_AddFunctions(module, batch_functions) == 0;
#else
    return module;
#endif
}

PyMODINIT_FUNC PyInit__core(void) { /* NOLINT(bugprone-reserved-identifier): Python chooses the name */
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pyweft._core", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    const bool is_whole =
        module && add_type(module, &queue_spec, &queue_type) && add_type(module, &graph_spec, &graph_type) &&
        add_type(module, &array_spec, &array_type) && add_type(module, &schema_spec, &schema_type) &&
        add_type(module, &table_spec, &table_type) && add_type(module, &module_spec, &module_type) &&
        add_type(module, &kernel_spec, &kernel_type) && PyModule_AddFunctions(module, array_functions) == 0 &&
        PyModule_AddFunctions(module, table_functions) == 0 &&
        PyModule_AddFunctions(module, algorithm_functions) == 0 && add_tracker(module) &&
        PyModule_AddIntConstant(module, "VERSION", weft_version()) == 0;
    if (!is_whole)
        Py_CLEAR(module);
    return module;
}
