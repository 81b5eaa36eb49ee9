#include "call.h"

#include "array.h"

bool call_start(call *self, PyObject *device, PyObject *queue, Py_ssize_t capacity) {
    self->given_device = device;
    self->given_queue = queue;
    self->queue = NULL;
    self->code = NULL;
    self->is_transfer = false;
    self->count = 0;
    self->operands =
        capacity <= FEW_OPERANDS ? self->few : PyMem_Calloc((size_t)capacity, sizeof(call_operand));
    return self->operands || PyErr_NoMemory();
}

void call_release(call *self) {
    for (Py_ssize_t i = 0; i < self->count; i++) {
        operand_release(&self->operands[i].taken);
        Py_XDECREF((PyObject *)self->operands[i].library_queue);
    }
    if (self->operands != self->few)
        PyMem_Free(self->operands);
    Py_XDECREF((PyObject *)self->queue);
}

static operand *add_operand(call *self, const char *name) {
    call_operand *added = &self->operands[self->count++];
    added->name = name;
    added->library_queue = NULL;
    added->is_transferred = false;
    return &added->taken;
}

strided_memory *call_add_array(call *self, PyObject *array, const char *name) {
    operand *taken = add_operand(self, name);
    return operand_from_array(taken, array, name) ? &taken->memory : NULL;
}

void call_add_resident(call *self, resident *place, const char *name) {
    operand_from_resident(add_operand(self, name), place);
}

static queue_object *ask_library(const resident *place) {
    PyObject *name = device_name(place->device);
    PyObject *queue = name ? PyObject_CallFunctionObjArgs(place->current_queue_of, name, NULL) : NULL;
    Py_XDECREF(name);
    return (queue_object *)queue;
}

/* Neighbours are mostly of one library, which is then asked once. */
static bool find_library_queues(call *self) {
    const call_operand *asked = NULL;
    for (call_operand *next = self->operands; next < self->operands + self->count; next++) {
        const resident *place = next->taken.place;
        if (!place->current_queue_of)
            continue;
        if (asked && asked->taken.place->current_queue_of == place->current_queue_of &&
            asked->taken.place->device == place->device)
            next->library_queue = (queue_object *)Py_NewRef((PyObject *)asked->library_queue);
        else
            next->library_queue = ask_library(place);
        if (!next->library_queue)
            return false;
        asked = next;
    }
    return true;
}

static queue_object *check_given_queue(const call *self, const queue_object *of_device) {
    queue_object *queue = (queue_object *)self->given_queue;
    if (!PyObject_TypeCheck(self->given_queue, queue_type))
        refuse_type(self->given_queue, "a queue must be a pyweft.Queue");
    else if (of_device && of_device->device != queue->device)
        refuse(PyExc_ValueError, "the queue is on %s, and not on %U", weft_device_name(queue->device),
               self->given_device);
    else
        return queue;
    return NULL;
}

static queue_object *find_queue(const call *self) {
    queue_object *of_device = self->given_device == Py_None ? NULL : default_queue(self->given_device);
    if (!of_device && self->given_device != Py_None)
        return NULL;
    if (self->given_queue != Py_None)
        return check_given_queue(self, of_device);
    const weft_device *device = of_device ? of_device->device : NULL;
    for (const call_operand *next = self->operands; next < self->operands + self->count; next++) {
        device = device ? device : next->taken.place->device;
        if (next->library_queue && next->library_queue->device == device)
            return next->library_queue;
    }
    return of_device ? of_device : default_queue_on(device);
}

bool call_choose_queue(call *self) {
    self->queue = find_library_queues(self) ? find_queue(self) : NULL;
    Py_XINCREF((PyObject *)self->queue);
    return self->queue;
}

const call_operand *call_find_unreachable(const call *self) {
    for (const call_operand *next = self->operands; next < self->operands + self->count; next++) {
        const weft_device *device = next->taken.place->device;
        if (device ? device != self->queue->device
                   : !self->queue->runs_on_host && !self->is_transfer && !next->is_transferred)
            return next;
    }
    return NULL;
}

/* The wait may release the GIL, and another thread may then replace `last_queue`. */
static bool follow_last_queue(queue_object *queue, const resident *place) {
    queue_object *last = (queue_object *)Py_XNewRef((PyObject *)place->last_queue);
    const bool is_ordered = queue_follow(queue, last);
    Py_XDECREF((PyObject *)last);
    return is_ordered;
}

/*
 * A GPU's driver holds up a copy to or from pageable memory until the earlier work is done, and Ctrl-C cannot
 * end that. So a call that will wait for such a copy anyway first waits for that work, which Ctrl-C can end.
 */
static bool wait_before_transfer(const call *self) {
    if (self->queue->runs_on_host || self->queue->recording || self->given_queue != Py_None)
        return true;
    for (const call_operand *next = self->operands; next < self->operands + self->count; next++)
        if (!next->taken.place->device)
            return queue_wait(self->queue);
    return true;
}

bool call_order(call *self) {
    const call_operand *stray = call_find_unreachable(self);
    if (stray) {
        const weft_device *device = stray->taken.place->device;
        return refuse(PyExc_ValueError,
                      "%s is %s%s, which %s cannot use; copy it there with pyweft.array or Table.to",
                      stray->name, device ? "on " : "in host memory", weft_device_name(device),
                      weft_device_name(self->queue->device));
    }
    for (const call_operand *next = self->operands; next < self->operands + self->count; next++)
        if (!follow_last_queue(self->queue, next->taken.place) ||
            !queue_follow(self->queue, next->library_queue))
            return false;
    return wait_before_transfer(self);
}

static void set_last_queue(resident *place, queue_object *queue) {
    queue_object *earlier = place->last_queue;
    place->last_queue = (queue_object *)Py_XNewRef((PyObject *)queue);
    Py_XDECREF((PyObject *)earlier);
}

/* A graph keeps each operand as an Array or a Table, by which its launches are ordered in turn. */
static bool hand_to_graph(call *self) {
    PyObject *kept = self->queue->recording;
    bool is_kept = !self->code || PyList_Append(kept, self->code) == 0;
    for (call_operand *next = self->operands; is_kept && next < self->operands + self->count; next++) {
        const bool is_foreign = next->taken.place == &next->taken.foreign;
        PyObject *object = is_foreign ? array_from_operand(&next->taken) : Py_NewRef(next->taken.holder);
        is_kept = object && PyList_Append(kept, object) == 0;
        Py_XDECREF(object);
    }
    return is_kept;
}

/* Device memory of Weft's is freed in the order of its last queue, and a library's in that of its stream. */
static bool is_freed_in_order(const call_operand *used) {
    if (used->taken.place == &used->taken.foreign)
        return used->library_queue;
    return used->taken.place->device && !used->taken.place->is_borrowed;
}

/* This may run with an exception set, which must survive. */
static void hold_operands(call *self) {
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    for (call_operand *next = self->operands; next < self->operands + self->count; next++) {
        PyObject *holder = is_freed_in_order(next) ? NULL : operand_holder(&next->taken);
        if (holder)
            queue_hold(self->queue, holder);
    }
    if (self->code)
        queue_hold(self->queue, self->code);
    PyErr_Restore(type, value, traceback);
}

static bool must_wait(const call *self) {
    if (self->queue->is_synchronous)
        return true;
    if (self->given_queue != Py_None)
        return false;
    for (const call_operand *next = self->operands; next < self->operands + self->count; next++)
        if (!next->taken.place->device || next->taken.place->needs_wait)
            return true;
    return self->queue->runs_on_host || strcmp(weft_device_name(self->queue->device), "check") == 0;
}

/* An operation of several commands may have queued some before it failed, so a failure is treated alike. */
bool call_finish(call *self, weft_status status) {
    queue_object *queue = self->queue;
    bool is_done = succeeded(status);
    if (queue->recording)
        return is_done && hand_to_graph(self);
    for (call_operand *next = self->operands; next < self->operands + self->count; next++) {
        set_last_queue(next->taken.place, queue->is_synchronous ? NULL : queue);
        is_done = is_done && (!next->library_queue || queue_follow(next->library_queue, queue));
    }
    const bool waits = is_done && must_wait(self);
    if (waits && queue_wait(queue)) {
        for (call_operand *next = self->operands; next < self->operands + self->count; next++)
            if (!next->taken.place->device && next->taken.place->last_queue == queue)
                set_last_queue(next->taken.place, NULL);
        return true;
    }
    if (!queue->is_synchronous)
        hold_operands(self);
    return is_done && !waits;
}

bool resident_wait(resident *place) {
    queue_object *last = (queue_object *)Py_XNewRef((PyObject *)place->last_queue);
    bool is_idle = !last || last->recording || queue_wait(last);
    Py_XDECREF((PyObject *)last);
    if (is_idle && place->current_queue_of) {
        queue_object *current = ask_library(place);
        is_idle = current && queue_wait(current);
        Py_XDECREF((PyObject *)current);
    }
    return is_idle;
}

/* Host memory is held by the queues that use it, and a queue that records was idle when it began to. */
weft_queue *resident_freeing_queue(const resident *place, const weft_device *owner) {
    const queue_object *last = place->last_queue;
    return place->device && last && !last->recording && last->device == owner ? last->queue : NULL;
}

void resident_clear(resident *place) {
    set_last_queue(place, NULL);
    Py_CLEAR(place->current_queue_of);
}
