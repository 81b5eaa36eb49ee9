#include "queue.h"

enum { HOLDS_BETWEEN_SWEEPS = 16 };

/* How long Ctrl-C may go unnoticed. */
static const double WAIT_SLICE_SECONDS = 0.05;

static void sweep_holds(queue_object *queue) {
    bool is_complete = false;
    if (weft_event_is_complete(queue->older_event, &is_complete) != WEFT_OK || !is_complete ||
        weft_event_record(queue->queue, queue->older_event) != WEFT_OK)
        return;
    PyObject *passed = queue->older;
    queue->older = queue->newer;
    queue->newer = NULL;
    Py_XDECREF(passed);
}

void queue_hold(queue_object *queue, PyObject *object) {
    if (!queue->newer)
        queue->newer = PyList_New(0);
    const Py_ssize_t count = queue->newer ? PyList_Size(queue->newer) : 0;
    queue->hold_count++;
    if (count && PyList_GetItem(queue->newer, count - 1) == object)
        return;
    if (!queue->newer || PyList_Append(queue->newer, object) != 0) {
        PyErr_Clear();
        Py_INCREF(object);
    } else if ((count + 1) % HOLDS_BETWEEN_SWEEPS == 0) {
        sweep_holds(queue);
    }
}

/* A queue's own wait is what hands timings to the profiler, so it follows wherever it would not block. */
static weft_status wait_one_slice(const queue_object *queue, bool is_first) {
    bool is_idle = false;
    WEFT_TRY(weft_queue_is_idle(queue->queue, &is_idle));
    if (!is_idle) {
        if (is_first)
            WEFT_TRY(weft_event_record(queue->queue, queue->wait_event));
        WEFT_TRY(weft_event_wait_for(queue->wait_event, WAIT_SLICE_SECONDS));
        WEFT_TRY(weft_queue_is_idle(queue->queue, &is_idle));
    }
    return is_idle ? weft_queue_wait(queue->queue) : WEFT_OK;
}

/* A failed assertion is raised once. The device is then fit for more work, unless its driver has failed. */
static bool report_wait(const queue_object *queue, weft_status status) {
    if (succeeded(status))
        return true;
    if (status == WEFT_ERROR_DEVICE)
        (void)weft_device_clear_fault(queue->device);
    return false;
}

bool queue_wait(queue_object *queue) {
    if (queue->recording)
        return refuse(PyExc_RuntimeError, "a queue that is recording a graph cannot be waited for");
    if (queue->is_synchronous)
        return report_wait(queue, weft_queue_wait(queue->queue));
    const uint64_t hold_count = queue->hold_count;
    weft_status status = WEFT_OK;
    queue->user_count++;
    WITHOUT_GIL(status, wait_one_slice(queue, true));
    while (status == WEFT_ERROR_TIMEOUT && PyErr_CheckSignals() == 0)
        WITHOUT_GIL(status, wait_one_slice(queue, false));
    queue->user_count--;
    if (status == WEFT_ERROR_TIMEOUT || !report_wait(queue, status))
        return false;
    if (queue->hold_count == hold_count) { /* no other thread has added work meanwhile */
        PyObject *newer = queue->newer, *older = queue->older;
        queue->newer = queue->older = NULL;
        Py_XDECREF(newer);
        Py_XDECREF(older);
    }
    return true;
}

/* A queue that records was idle when it began to, and following it would join the recording. */
bool queue_follow(queue_object *queue, queue_object *leader) {
    if (!leader || leader == queue || leader->recording || leader->is_synchronous)
        return true;
    if (queue->is_synchronous || queue->recording)
        return queue_wait(leader);
    return succeeded(weft_queue_follow(queue->queue, leader->queue));
}

queue_object *default_queue(PyObject *name) {
    if (name != Py_None && !PyUnicode_Check(name)) {
        refuse_type(name, "a device is a name such as \"threads\" or \"cuda:0\"");
        return NULL;
    }
    return (queue_object *)look_up(hooks.default_queues, name);
}

/* Calls come in runs on one device, so the latest name is kept. */
PyObject *device_name(const weft_device *device) {
    static PyObject *latest;
    const char *name = weft_device_name(device);
    if (!latest || PyUnicode_CompareWithASCIIString(latest, name) != 0) {
        Py_XDECREF(latest);
        latest = PyUnicode_InternFromString(name);
    }
    return Py_XNewRef(latest);
}

queue_object *default_queue_on(const weft_device *device) {
    PyObject *name = device ? device_name(device) : Py_NewRef(Py_None);
    queue_object *queue = name ? default_queue(name) : NULL;
    Py_XDECREF(name);
    return queue;
}

static weft_status open_queue(queue_object *self, const char *name, const weft_queue_options *options,
                              void *const *stream) {
    WEFT_TRY(weft_device_open(name, &self->device));
    self->is_synchronous = strcmp(weft_device_name(self->device), "serial") == 0;
    self->runs_on_host = self->is_synchronous || strcmp(weft_device_name(self->device), "threads") == 0;
    WEFT_TRY(weft_event_create(self->device, NULL, &self->wait_event));
    WEFT_TRY(weft_event_create(self->device, NULL, &self->older_event));
    return stream ? weft_queue_wrap_cuda_stream(self->device, *stream, options, &self->queue)
                  : weft_queue_create(self->device, options, &self->queue);
}

/* Queue(device, label, priority, stream_handle, stream_owner) */
static PyObject *queue_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    const char *name = NULL;
    PyObject *handle = NULL, *owner = NULL;
    weft_queue_options options = {.size = sizeof options};
    if (!PyArg_ParseTuple(arguments, "sziOO:Queue", &name, &options.label, &options.priority, &handle,
                          &owner))
        return NULL;
    void *stream = handle == Py_None ? NULL : PyLong_AsVoidPtr(handle);
    queue_object *self = PyErr_Occurred() ? NULL : allocate_object(type);
    if (!self)
        return NULL;
    self->stream = Py_NewRef(owner);
    weft_status status = WEFT_OK;
    WITHOUT_GIL(status, open_queue(self, name, &options, handle == Py_None ? NULL : &stream));
    if (!succeeded(status))
        Py_CLEAR(self);
    return (PyObject *)self;
}

/* False if the wait was interrupted. Other failures have nobody to be raised to. */
static bool drain(queue_object *self) {
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    const bool is_drained = queue_wait(self) || PyErr_ExceptionMatches(PyTuple_GetItem(hooks.errors, 0));
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyTuple_GetItem(hooks.errors, WEFT_ERROR_STATE)))
        PyErr_WriteUnraisable(NULL);
    PyErr_Restore(type, value, traceback);
    return is_drained;
}

/* After an interrupted wait the work is still running, so all that it uses is left in place. */
static void queue_dealloc(queue_object *self) {
    if (!self->queue || drain(self)) {
        weft_queue_destroy(self->queue);
        weft_event_destroy(self->wait_event);
        weft_event_destroy(self->older_event);
        weft_device_close(self->device);
        Py_XDECREF(self->newer);
        Py_XDECREF(self->older);
        Py_XDECREF(self->stream);
    }
    free_object(self);
}

static PyObject *wait_method(queue_object *self, PyObject *unused) {
    (void)unused;
    return none_if(queue_wait(self));
}

static PyObject *follow_method(queue_object *self, PyObject *leader) {
    if (!PyObject_TypeCheck(leader, queue_type))
        return none_if(refuse_type(leader, "a queue can follow a Queue"));
    return none_if(queue_follow(self, (queue_object *)leader));
}

static PyObject *get_device(queue_object *self, void *unused) {
    (void)unused;
    return PyUnicode_FromString(weft_device_name(self->device));
}

static PyObject *get_is_idle(queue_object *self, void *unused) {
    (void)unused;
    bool is_idle = false;
    return succeeded(weft_queue_is_idle(self->queue, &is_idle)) ? PyBool_FromLong(is_idle) : NULL;
}

static PyObject *get_handle(queue_object *self, void *unused) {
    (void)unused;
    void *handle = NULL;
    return succeeded(weft_queue_native_handle(self->queue, &handle)) ? PyLong_FromVoidPtr(handle) : NULL;
}

static PyMethodDef methods[] = {
    {"wait", AS_METHOD(wait_method), METH_NOARGS, "Blocks until all that was queued so far is done."},
    {"follow", AS_METHOD(follow_method), METH_O, "Makes later work wait for what is on another queue now."},
    {0},
};

static PyGetSetDef properties[] = {
    {"device", (getter)get_device, NULL, "The device's name.", NULL},
    {"is_idle", (getter)get_is_idle, NULL, "Whether all that was queued so far is done.", NULL},
    {"native_handle", (getter)get_handle, NULL, "The address of the CUDA stream or OpenCL queue.", NULL},
    {0},
};

static PyType_Slot slots[] = {{Py_tp_new, AS_SLOT(queue_new)},
                              {Py_tp_dealloc, AS_SLOT(queue_dealloc)},
                              {Py_tp_methods, methods},
                              {Py_tp_getset, properties},
                              {0}};

PyType_Spec queue_spec = {"pyweft._core.Queue", sizeof(queue_object), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
