/*
 * What every operation on arrays and tables does around its Weft call: it chooses a queue, orders that with
 * earlier work on the operands, and afterwards either waits or keeps the operands alive.
 *
 *     call_start(&call, ...);  call_add_array(...) ...;
 *     if (call_choose_queue(&call) && call_order(&call)) { status = weft_...; call_finish(&call, status); }
 *     call_release(&call);
 */
#ifndef PYWEFT_CALL_H
#define PYWEFT_CALL_H

#include "memory.h"

typedef struct call_operand {
    operand taken;
    const char *name;
    queue_object *library_queue; /* the current stream of another library that uses the memory */
    bool is_transferred;         /* it is copied, and so may also be host memory that kernels cannot reach */
} call_operand;

enum { FEW_OPERANDS = 8 };

typedef struct call {
    PyObject *given_device, *given_queue; /* borrowed; None if the caller left them open */
    queue_object *queue;
    PyObject *code;   /* borrowed: what else must outlive the work, such as a kernel; or NULL */
    bool is_transfer; /* as is_transferred, for all its operands */
    call_operand *operands;
    Py_ssize_t count;
    call_operand few[FEW_OPERANDS];
} call;

/* `capacity` is the most operands that will be added. Release the call even after a failure. */
bool call_start(call *self, PyObject *device, PyObject *queue, Py_ssize_t capacity);
void call_release(call *self);

/* The array's memory, which lasts as long as the call. */
strided_memory *call_add_array(call *self, PyObject *array, const char *name);
void call_add_resident(call *self, resident *place, const char *name);

/* The given queue; else on the given device or that of the operands, their library's current stream if any.
 */
bool call_choose_queue(call *self);

/* The first operand that the chosen queue's device cannot use, or NULL. */
const call_operand *call_find_unreachable(const call *self);

/* Refuses such operands, and makes the queue wait for earlier work on the others. */
bool call_order(call *self);

/* Takes the status of the Weft call. The work is waited for if it uses host memory and no queue was given. */
bool call_finish(call *self, weft_status status);

/* Evaluates the Weft call, which may compile or block, without the GIL. A recording is for one thread. */
#define CALL_RUN(self, status, expression)   \
    do {                                     \
        if ((self)->queue->recording) {      \
            (status) = (expression);         \
        } else {                             \
            (self)->queue->user_count++;     \
            WITHOUT_GIL(status, expression); \
            (self)->queue->user_count--;     \
        }                                    \
    } while (0)

/* Waits until no queue, and no stream of its library, has work on the memory. */
bool resident_wait(resident *place);

/* The queue on which memory of `owner` can be freed in order, or NULL if no work is using it. */
weft_queue *resident_freeing_queue(const resident *place, const weft_device *owner);

/* Drops its references. */
void resident_clear(resident *place);

#endif
