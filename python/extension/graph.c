/* Graph: recorded commands, with all that they use. A launch is ordered as a call with those operands is. */
#include "call.h"
#include "table.h"

typedef struct graph_object {
    PyObject ob_base;
    weft_graph *graph;
    queue_object *queue; /* that it was recorded on */
    PyObject *kept;      /* a list of Arrays, Tables and Kernels */
    bool is_recorded, is_launching;
} graph_object;

static bool begin_recording(graph_object *self, queue_object *queue, const char *label) {
    const weft_graph_options options = {.size = sizeof options, .label = label};
    self->queue = (queue_object *)Py_NewRef((PyObject *)queue);
    self->kept = PyList_New(0);
    if (!self->kept || !queue_wait(queue))
        return false;
    if (queue->user_count || queue->recording)
        return refuse(PyExc_RuntimeError, "a queue cannot record while another thread uses it");
    if (!succeeded(weft_graph_create(queue->device, &options, &self->graph)) ||
        !succeeded(weft_graph_begin(queue->queue, self->graph)))
        return false;
    queue->recording = self->kept;
    return true;
}

/* Graph(queue, label) begins to record. */
static PyObject *graph_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    queue_object *queue = NULL;
    const char *label = NULL;
    graph_object *self =
        PyArg_ParseTuple(arguments, "O!z", queue_type, &queue, &label) ? allocate_object(type) : NULL;
    if (self && !begin_recording(self, queue, label))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static bool stop_recording(graph_object *self) {
    const bool was_recording = self->kept && self->queue->recording == self->kept;
    if (was_recording)
        self->queue->recording = NULL;
    return was_recording;
}

static void graph_dealloc(graph_object *self) {
    stop_recording(self);
    weft_graph_destroy(self->graph);
    Py_XDECREF(self->kept);
    Py_XDECREF((PyObject *)self->queue);
    free_object(self);
}

/* end(is_wanted) */
static PyObject *end(graph_object *self, PyObject *is_wanted) {
    const weft_status status = stop_recording(self) ? weft_graph_end(self->graph) : WEFT_OK;
    self->is_recorded = status == WEFT_OK && is_wanted == Py_True;
    return none_if(is_wanted != Py_True || succeeded(status));
}

static bool queue_launch(graph_object *self, call *work) {
    for (Py_ssize_t i = 0; i < PyList_Size(self->kept); i++) {
        PyObject *kept = PyList_GetItem(self->kept, i);
        if (PyObject_TypeCheck(kept, table_type) && ((table_object *)kept)->is_outgrown)
            return refuse(PyExc_RuntimeError,
                          "table '%s' has grown since the graph was recorded: record it again",
                          ((table_object *)kept)->schema->schema->name);
        if (PyObject_TypeCheck(kept, table_type))
            call_add_resident(work, (resident *)kept, "a table of the graph");
        else if (PyObject_TypeCheck(kept, array_type) && !call_add_array(work, kept, "an array of the graph"))
            return false;
    }
    work->code = (PyObject *)self;
    work->is_transfer = true; /* each command was checked when it was recorded */
    if (!call_choose_queue(work) || !call_order(work))
        return false;
    if (self->is_launching)
        return refuse(PyExc_RuntimeError, "a graph is for one thread at a time");
    weft_status status = WEFT_OK;
    self->is_launching = true;
    CALL_RUN(work, status, weft_graph_launch(work->queue->queue, self->graph));
    self->is_launching = false;
    return call_finish(work, status);
}

/* launch(device, queue) */
static PyObject *launch(graph_object *self, PyObject *arguments) {
    PyObject *device = NULL, *queue = NULL;
    if (!PyArg_ParseTuple(arguments, "OO", &device, &queue))
        return NULL;
    if (!self->is_recorded)
        return none_if(refuse(PyExc_RuntimeError, "the graph's recording has not ended, or has failed"));
    call work;
    const bool is_done =
        call_start(&work, device, queue, PyList_Size(self->kept)) && queue_launch(self, &work);
    call_release(&work);
    return none_if(is_done);
}

static PyObject *count_nodes(graph_object *self, PyObject *unused) {
    (void)unused;
    return PyLong_FromUnsignedLong(weft_graph_node_count(self->graph));
}

static PyMethodDef methods[] = {{"end", AS_METHOD(end), METH_O, NULL},
                                {"launch", AS_METHOD(launch), METH_VARARGS, NULL},
                                {"count_nodes", AS_METHOD(count_nodes), METH_NOARGS, NULL},
                                {0}};

static PyType_Slot slots[] = {
    {Py_tp_new, AS_SLOT(graph_new)}, {Py_tp_dealloc, AS_SLOT(graph_dealloc)}, {Py_tp_methods, methods}, {0}};

PyType_Spec graph_spec = {"pyweft._core.Graph", sizeof(graph_object), 0, Py_TPFLAGS_DEFAULT, slots};
